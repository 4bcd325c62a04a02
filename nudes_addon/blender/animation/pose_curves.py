"""Turns a motion's tracks into the fewest keyframes that play them on a rig.

Keyframe reduction is judged by how far it lets the figure's surface stray, in NUDES units.
"""

from enum import Enum, auto

import numpy as np

from ...body.tree import Tree
from ...geometry.arrays import Floats, length
from ...motion.key_reduction import thin
from ...motion.motion import Motion, is_constant
from ...motion.tracks import Track
from ..rig.rig import Rig
from .bone_space import REST_VALUES, TINY_LENGTH, TURN, BoneSpace, Channel
from .fcurves import BEZIER, Curve
from .fitted_curves import WHOLE, fitted_curves

# Errors add up along a limb, so a chain of bones has one error budget. Each channel may use only a
# share of what the channels before it have left.
_CHAIN_BUDGET = 0.75  # NUDES units
_BUDGET_SHARE = 0.67
_CHANNEL_LIMIT = 0.5  # NUDES units, for any one channel

_MOST_CHANNELS = 4  # A part has a location and a rotation, and its size bone a location and scale.


class Keying(Enum):
    """How a motion's samples become keys."""

    EXACT = auto()  # linear keys, wherever the surface would stray without them
    FITTED = auto()  # far fewer Bézier keys, which keep less closely to the motion
    WRITTEN = auto()  # a Bézier key for each sample, as they are key poses


def keying_of(rig: Rig, source: Motion) -> Keying:
    """Return how a source is keyed on a rig. Scripts and built-in figures are kept exact."""
    if source.is_sparse:
        return Keying.WRITTEN
    is_score = bool(source.cast)
    return Keying.FITTED if is_score and rig.is_character else Keying.EXACT


def reaches(rig: Rig, tracks: list[Track], by_sample: bool = True) -> list[Floats]:
    """Return, by part, a bound on the distance from its joint to anything that it carries.

    Each has a value for every sample. It has only one if it is constant, or if not `by_sample`.
    """

    def lengths_of(vectors: Floats) -> Floats:
        lengths = length(vectors[:1] if is_constant(vectors) else vectors)
        return lengths if by_sample else lengths.max(keepdims=True)

    tree = rig.rest.tree
    bounds = [lengths_of(track.grips) + lengths_of(track.sizes) + TINY_LENGTH for track in tracks]
    for part in reversed(tree.order[1:]):
        parent = tree.parent[part]
        through_child = lengths_of(tracks[part].arms) + bounds[part]
        bounds[parent] = np.maximum(bounds[parent], through_child)
    return bounds


def pose_curves(
    rig: Rig, tracks: list[Track], origin: Floats, keying: Keying = Keying.EXACT
) -> list[Curve]:
    """Return the curves that play one track for each part. All must have the same frames.

    Exact keys are reduced from the root outward.
    """
    tree = rig.rest.tree
    frames = tracks[0].frames
    bone_space = BoneSpace(rig, origin)
    if keying is Keying.FITTED:
        spans = dict.fromkeys(tree.order, WHOLE)
        fitted = fitted_curves(bone_space, tracks, reaches(rig, tracks, by_sample=False), spans)
        return [curve for curve in fitted if not curve.stays_at(rest_value_of(curve))]
    reach = reaches(rig, tracks)
    # The error that each part's chain has used. The extra row, -1, is that of the root's parent.
    spent = np.zeros((len(tracks) + 1, len(frames)))
    curves: list[Curve] = []
    for parts in _parts_by_depth(tree):
        spent[parts] = spent[[tree.parent[part] for part in parts]]
        channels = {part: bone_space.channels(part, tracks[part], reach[part]) for part in parts}
        for position in range(_MOST_CHANNELS):
            batch = {
                part: own[position]
                for part, own in channels.items()
                if position < len(own) and _leaves_rest(own[position])
            }
            if keying is Keying.WRITTEN:
                curves += _bezier_curves(batch, frames)
            else:
                curves += _reduced(batch, frames, spent)
    return curves


def rest_value_of(curve: Curve) -> float:
    return REST_VALUES[curve.path.rpartition(".")[2]][curve.component]


def _parts_by_depth(tree: Tree) -> list[list[int]]:
    """Group the parts by their depth in the tree, from the root outward."""
    depths = {-1: -1}
    levels: dict[int, list[int]] = {}
    for part in tree.order:
        depths[part] = depths[tree.parent[part]] + 1
        levels.setdefault(depths[part], []).append(part)
    return list(levels.values())


def _leaves_rest(channel: Channel) -> bool:
    return bool((channel.values != REST_VALUES[channel.property]).any())


def _bezier_curves(batch: dict[int, Channel], frames: Floats) -> list[Curve]:
    keep_all = np.ones(len(frames), dtype=bool)
    curves = (curve for channel in batch.values() for curve in channel.curves(frames, keep_all))
    return [curve._replace(interpolation=BEZIER) for curve in curves]


def _reduced(batch: dict[int, Channel], frames: Floats, spent: Floats) -> list[Curve]:
    """Reduce the same channel of several parts at once, and add their errors to `spent`."""
    if not batch:
        return []
    parts = list(batch)
    channels = list(batch.values())
    allowances = np.minimum(_BUDGET_SHARE * (_CHAIN_BUDGET - spent[parts]), _CHANNEL_LIMIT)
    tolerances = np.array(
        [channel.tolerance(units) for channel, units in zip(channels, allowances, strict=True)]
    )
    values = np.array([channel.values for channel in channels])
    keep, errors = thin(frames, values, tolerances, on_sphere=channels[0].property == TURN)
    spent[parts] += errors * np.array([channel.leverage for channel in channels])
    curves: list[Curve] = []
    for channel, kept in zip(channels, keep, strict=True):
        curves += channel.curves(frames, kept)
    return curves
