"""Fits sparse Bézier curves to a rig's tracks: all of them, or again where they have changed."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ...geometry.arrays import Floats, apply, cross, dot
from ...motion.bezier_fit import Splines, level_keys, values_at, without_level_keys
from ...motion.body_fit import Body, Levers, subdivided
from ...motion.nla_layers import merged
from ...motion.tracks import Track, stacked
from .bone_space import REST_VALUES, TURN, BoneSpace, Channel, bone_axes, bone_path, location_axes
from .fcurves import KEY_CLEARANCE, Curve

# For a data path and an array index, it gives the keys that are there, as (keys, 3, 2).
OldKeys: TypeAlias = Callable[[str, int], Floats]
# A first and a last frame. Either is infinite if there is nothing beyond it to keep.
Span: TypeAlias = tuple[float, float]

WHOLE: Span = (-np.inf, np.inf)
NO_KEYS = np.empty((0, 3, 2))

_SURFACE_TOLERANCE = 1.0  # NUDES units, for a channel that is not of a part's own bone
_HAND_EDITED = 2.0  # A curve that misses by so many times its tolerance was not fitted by us.


class _Component(NamedTuple):
    """One number of one channel, by sample."""

    part: int
    channel: Channel
    axis: int  # its array index
    old_errors: Floats  # what its old keys give, less what it should be
    earlier: Floats  # the old keys that stay, up to the one at which the fit begins
    later: Floats  # those from the one at which it ends
    first: int  # the sample at which the fit begins
    last: int  # the one at which it ends, which is -1 if the old keys all stay

    @property
    def values(self) -> Floats:
        return self.channel.values[:, self.axis]


def fitted_curves(
    bone_space: BoneSpace,
    tracks: list[Track],
    reach: list[Floats],
    spans: dict[int, Span],
    old_keys: OldKeys = lambda path, index: NO_KEYS,
) -> list[Curve]:
    """Return a curve for every component of the parts in `spans`, which have changed there.

    Each keeps its old keys, as far as the nearest on either side of the span. `reach` has one
    number for each part.
    """
    frames = _frames_to_fit(bone_space, tracks, reach, spans, old_keys)
    poses = stacked(tracks, frames)
    body = Body.of(bone_space.rig.rest.tree, poses)
    components: list[_Component] = []
    # The errors of the parts above and below those that have changed add to the new ones.
    for part in body.in_line_with(list(spans)):
        track = Track(*(each[part] for each in poses))
        for channel in bone_space.channels(part, track, reach[part]):
            components += _components(part, channel, frames, spans.get(part), old_keys)

    still = [each for each in components if np.ptp(each.values) == 0]
    moving = [each for each in components if np.ptp(each.values) > 0]
    keyed = [(each, _held(each, frames)) for each in still]
    keyed += _fitted(bone_space, body, frames, moving) if moving else []
    keyed.sort(key=lambda pair: (pair[0].part, pair[0].channel[:2], pair[0].axis))
    return [_spliced(each, keys) for each, keys in keyed if each.part in spans]


def _frames_to_fit(
    bone_space: BoneSpace,
    tracks: list[Track],
    reach: list[Floats],
    spans: dict[int, Span],
    old_keys: OldKeys,
) -> Floats:
    """Return the samples of the changed parts, out to the old keys that the new ones will join."""
    ends: list[float] = []
    for part, span in spans.items():
        first, last = tracks[part].frames[[0, -1]]
        found = [span]
        if span != WHOLE:
            for channel in bone_space.channels(part, tracks[part].only(slice(1)), reach[part]):
                found += [_widened(span, keys) for keys in _keys_of(channel, old_keys)]
        ends += np.nan_to_num(np.ravel(found), neginf=first, posinf=last).tolist()
    own = {id(tracks[part].frames): tracks[part].frames for part in spans}
    frames = np.concatenate(list(own.values()))
    frames = frames[(frames > min(ends) - KEY_CLEARANCE) & (frames < max(ends) + KEY_CLEARANCE)]
    frames = merged(frames, np.array(ends))
    return subdivided(frames, [(tracks[part], float(reach[part][0])) for part in spans])


def _keys_of(channel: Channel, old_keys: OldKeys) -> list[Floats]:
    path = bone_path(channel.bone, channel.property)
    return [old_keys(path, axis) for axis in range(channel.values.shape[1])]


def _widened(span: Span, keys: Floats) -> Span:
    """Move each end of a span out to the next key, if it falls between two."""
    frames = keys[:, 0, 0]
    first, last = span
    before = np.searchsorted(frames, first + KEY_CLEARANCE)
    after = np.searchsorted(frames, last - KEY_CLEARANCE)
    return (
        frames[before - 1] if 0 < before < len(frames) else first,
        frames[after] if 0 < after < len(frames) else last,
    )


def _components(
    part: int, channel: Channel, frames: Floats, span: Span | None, old_keys: OldKeys
) -> Iterator[_Component]:
    """Compare a channel with its old keys, and part those that stay from those that go."""
    if span == WHOLE:
        no_errors = np.zeros(len(frames))
        for axis in range(channel.values.shape[1]):
            yield _Component(part, channel, axis, no_errors, NO_KEYS, NO_KEYS, 0, len(frames) - 1)
        return
    old = [
        keys if len(keys) else level_keys(np.array([(frames[0], rest)]))
        for keys, rest in zip(
            _keys_of(channel, old_keys), REST_VALUES[channel.property], strict=True
        )
    ]
    played = np.column_stack([values_at(keys, frames) for keys in old])
    later_sign = 1.0
    if channel.property == TURN:
        # A rotation has two quaternions, and the keys must not jump between them at a seam.
        signs = np.where(dot(played, channel.values) < 0, -1.0, 1.0)
        start, end = _nearest(frames, span or WHOLE)
        sign = signs[start if span and np.isfinite(span[0]) else end]
        channel = channel._replace(values=channel.values * sign)
        played *= sign * signs[:, None]
        later_sign = sign * signs[end]
    for axis, (keys, errors) in enumerate(zip(old, (played - channel.values).T, strict=True)):
        if span is None:
            yield _Component(part, channel, axis, errors, keys, NO_KEYS, 0, -1)
            continue
        begins, ends = _widened(span, keys)
        first, last = _nearest(frames, (begins, ends))
        errors[first : last + 1] = 0
        earlier = keys[keys[:, 0, 0] < begins + KEY_CLEARANCE]
        later = keys[keys[:, 0, 0] > ends - KEY_CLEARANCE] * (1, later_sign)
        yield _Component(part, channel, axis, errors, earlier, later, first, last)


def _nearest(frames: Floats, span: Span) -> tuple[int, int]:
    first, last = np.interp(span, frames, np.arange(len(frames))).round()
    return int(first), int(last)


def _held(component: _Component, frames: Floats) -> Floats:
    """Return the keys of a component that does not move."""
    samples = np.unique([component.first, component.last])
    return level_keys(np.column_stack([frames[samples], component.values[samples]]))


def _fitted(
    bone_space: BoneSpace, body: Body, frames: Floats, components: list[_Component]
) -> list[tuple[_Component, Floats]]:
    """Return each component with its new keys."""

    def moves_body(component: _Component) -> bool:
        return component.channel.bone == bone_space.bones[component.part].name

    of_body = [each for each in components if moves_body(each)]
    others = [each for each in components if not moves_body(each)]
    levers = _levers(bone_space, body, of_body)
    tolerances = np.vstack(
        [body.tolerances(levers), *(each.channel.tolerance(_SURFACE_TOLERANCE) for each in others)]
    )
    components = of_body + others
    first, last = np.array([(each.first, each.last) for each in components]).T
    splines = Splines(
        frames, np.array([each.values for each in components]), tolerances, first, last
    )
    old_errors = np.array([each.old_errors for each in components])
    old_errors[np.abs(old_errors) > _HAND_EDITED * tolerances] = 0
    if of_body:
        body.refine(splines, levers, old_errors[: len(of_body)])
    return list(zip(components, splines.keys(), strict=True))


def _levers(bone_space: BoneSpace, body: Body, components: list[_Component]) -> Levers:
    """Work out how an error in each component of the parts' own bones moves the body."""
    rig = bone_space.rig
    orientations = body.shapes.orientations
    turns = np.zeros((len(components), orientations.shape[1], 3))
    shifts = np.zeros(turns.shape)
    for number, (part, channel, axis, *_) in enumerate(components):
        bone = bone_space.bones[part]
        if channel.property == TURN:
            # An error e in a unit quaternion q turns the bone by twice the vector part of q* e.
            error = np.eye(4)[axis]
            scalars, vectors = channel.values[:, :1], channel.values[:, 1:]
            own = 2 * (scalars * error[1:] - vectors * error[0] - cross(vectors, error[1:]))
            to_part = bone_space.ellipsoids.orientations[part].T @ bone_axes(bone)
            # NUDES' axes are a mirror image of Blender's, which reverses a rotation vector.
            turns[number] = apply(orientations[part], own @ to_part.T * np.linalg.det(to_part))
            shifts[number] = cross(body.joints[part], turns[number])
        else:
            parent = rig.rest.tree.parent[part]
            parent_axes, _ = bone_space.parent_frame(part)
            direction = location_axes(bone)[:, axis] @ parent_axes / rig.scale
            shifts[number] = direction if parent < 0 else orientations[parent] @ direction
    return Levers(np.array([each.part for each in components], dtype=np.intp), turns, shifts)


def _spliced(component: _Component, new: Floats) -> Curve:
    """Join the new keys to the old. A key that both have keeps its handle on the old side."""
    _, channel, axis, _, earlier, later, _, _ = component
    if len(earlier) and earlier[-1, 0, 0] > new[0, 0, 0] - KEY_CLEARANCE:
        new[0, :2] = earlier[-1, :2]
        earlier = earlier[:-1]
    if len(later) and later[0, 0, 0] < new[-1, 0, 0] + KEY_CLEARANCE:
        new[-1, ::2] = later[0, ::2]
        later = later[1:]
    keys = without_level_keys(np.concatenate([earlier, new, later]))
    return Curve.fitted(bone_path(channel.bone, channel.property), axis, keys, channel.bone)
