"""Layers of animation over a figure's tracks, played as Blender's NLA plays them."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..body.rest import Rest
from ..geometry.arrays import Floats, unit
from ..geometry.rotations import to_matrix
from .company import unnumbered
from .tracks import Track

# By kind of channel, the value that changes nothing. All but the last are fields of a Track.
UNCHANGED = {
    "turns": (1, 0, 0, 0),
    "arms": (0, 0, 0),
    "grips": (0, 0, 0),
    "sizes": (1, 1, 1),
    "fingers": (0, 0, 0),
}
KEY_GAP = 0.02  # frames; Blender merges keys that are much nearer


class Keys(NamedTuple):
    frames: Floats
    values: Floats

    def at(self, frames: Floats) -> Floats:
        """In straight lines between them, and still beyond their ends."""
        return np.column_stack([np.interp(frames, self.frames, each) for each in self.values.T])


@dataclass
class Layer:
    """A cover replaces the pose from its first frame on, and a change holds only a difference.

    A cover's turns are against each part's parent, and its root's arms are from where that rests.
    Parts go by the names that they have when their figure dances alone.
    """

    name: str
    is_cover: bool
    span: tuple[float, float]
    channels: dict[tuple[str, str], Keys] = field(default_factory=dict)  # by kind, and part or bone
    supports: list[tuple[str, float, float]] = field(default_factory=list)  # a part on the floor
    commands: str = ""  # NUDES lines, which stand in place of any keys
    line: int = 1  # of its file, on which those begin
    is_fix: bool = False  # It is the change that holds an import's collision fix.

    def frames(self) -> Floats:
        """Those of its keys, and the whole ones in its span."""
        first, last = self.span
        keyed = [np.array(self.span), *(keys.frames for keys in self.channels.values())]
        return merged(np.concatenate(keyed), np.arange(np.ceil(first), last))


def merged(wanted: Floats, others: Floats) -> Floats:
    """Frames that are far enough apart to be keys. The `others` give way to those `wanted`."""
    wanted = np.unique(wanted)
    wanted = wanted[np.diff(wanted, prepend=-np.inf) > KEY_GAP * 0.6]
    nearest = np.interp(others, wanted, np.arange(len(wanted))).round().astype(int)
    return np.union1d(wanted, others[np.abs(others - wanted[nearest]) > KEY_GAP * 0.6])


def laid(rest: Rest, tracks: list[Track], layer: Layer) -> list[Track]:
    """One figure's tracks, with the layer's keys over them."""
    frames, result = layer.frames(), list(tracks)
    if layer.is_cover:  # What is beneath goes on until the last moment.
        frames = np.append(layer.span[0] - KEY_GAP, frames)
    for part, name in enumerate(unnumbered(rest.figure).parts):
        if any((kind, name) in layer.channels for kind in Track._fields):
            result[part] = _laid_on(rest, part, tracks[part], layer, name, frames)
    return result


def _laid_on(rest: Rest, part: int, track: Track, layer: Layer, name: str, frames: Floats) -> Track:
    old = track.at(np.union1d(track.frames, frames))

    def values(kind: str) -> Floats:
        keys = layer.channels.get((kind, name))
        return keys.at(old.frames) if keys else np.array([UNCHANGED[kind]], dtype=float)

    turns, arms = to_matrix(unit(values("turns"))), values("arms")
    if layer.is_cover:
        covered = old.frames >= layer.span[0]
        new = old._replace(turns=np.where(covered[:, None, None], turns, old.turns))
        if part != rest.root:
            return new
        return new._replace(arms=np.where(covered[:, None], rest.heads()[part] + arms, old.arms))
    grips, sizes = old.grips + values("grips"), old.sizes * values("sizes")
    return Track(old.frames, old.turns @ turns, old.arms + arms, grips, sizes, old.colours)
