"""The way that a limb takes from one key to the next: an arc, and round the body if need be."""

from collections.abc import Callable

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, dot, unit
from ...geometry.ellipsoids import Ellipsoids
from ..flow import Spans
from ..limbs import LEG, Angles, Limb
from ..segments import Poses
from .touching import clearances

_AMOUNTS = (0.05, 0.1, 0.18, 0.3, 0.5, 0.8, 1.3)  # about the tangent of the angle
_SLACK = 0.0015  # flesh gives this much, in lengths of the limb
_SETTLING = 0.003


def arc_middles(limb: Limb, directions: Floats) -> Floats:
    """By span. Between opposite directions, the arc goes by the middle of the limb's range."""
    first, second = directions[:-1], directions[1:]
    opposition = ((1 - dot(first, second)) / 2)[:, None] ** 4
    return unit(first + second + 0.15 * opposition * limb.home)


def by_way_of(middles: Floats, vias: Floats) -> Floats:
    """By span. `vias` are by the key that it leads to."""
    return np.where(vias[1:].any(axis=1, keepdims=True), vias[1:], middles)


def swung(keys: Angles, middles: Floats, spans: Spans, stops: Flags | None = None) -> Angles:
    bulges = middles - (keys.direction[:-1] + keys.direction[1:]) / 2
    direction = spans.flow(keys.direction, stops) + spans.swell[:, None] * bulges[spans.index]
    return Angles(unit(direction), spans.flow(keys.swivel, stops), spans.flow(keys.bend, stops))


def pushed(angles: Angles, push: Floats) -> Angles:
    """A push is to the right, away from the body's plane on the side that it is on, and forward."""
    right, away, forward = push.T
    forward = forward + away * np.tanh(5 * angles.direction[:, 2])
    return angles._replace(
        direction=unit(angles.direction + np.column_stack([right, 0 * away, forward]))
    )


def depth_in(body: Ellipsoids, limb: Limb, poses: Poses) -> Floats:
    """By pose, about how deep the limb is in the body, from its hinge on."""
    lower, end = (poses.segments[part].shape for part in limb.parts[1:])
    girth, thickness = np.sort(lower.semi_axes[0])[1], end.semi_axes[0].min()
    points = [poses.point(limb.parts[1], share * limb.links[1]) for share in (0, 0.35, 0.7, 1)]
    # The hand or foot: its middle, its tip and its two edges.
    middle, edge = end.centres[0], np.eye(3)[0 if end.semi_axes[0, 0] > thickness else 2]
    edge = edge * (end.semi_axes[0] @ edge - thickness)
    points += [
        poses.point(limb.parts[2], each)
        for each in (
            middle,
            1.9 * middle,
            middle + edge,
            middle - edge,
            1.55 * middle + 0.8 * edge,
            1.55 * middle - 0.8 * edge,
        )
    ]
    radii = np.array([*(girth * np.array([0.8, 1, 0.85, 0.6])), *[thickness] * 6])
    # Toes are taken to be in line with their foot.
    toes = [each for each in poses.segments.values() if each.parent == limb.parts[2]]
    heels = end.only(slice(1, None) if limb.hinge is LEG else slice(0))
    balls = [*zip(heels.centres, heels.semi_axes.mean(axis=1), strict=True)]
    for toe in toes:
        (x, y, z), centre = toe.shape.semi_axes[0], toe.joint + toe.shape.centres[0]
        balls += [(centre + way, z) for way in ((x - z, 0, 0), (z - x, 0, 0), (0, 0.85 * z - y, 0))]
    points += [poses.point(limb.parts[2], centre) for centre, _ in balls]
    radii = np.append(radii, [radius for _, radius in balls])
    depth: Floats = -clearances(body, np.stack(points, axis=1), radii).min(axis=(1, 2))
    return depth


def detours(
    limb: Limb,
    spans: Spans,
    moving: Flags,
    ways: list[Floats],
    depth: Callable[[Indices, Floats], Floats],
    at_keys: Floats,
) -> Floats:
    """By sample, the least push of the limb's direction that takes it round the body.

    `moving` is by span. `depth` gives the depth in some samples with some pushes. Midway it may be
    as deep as it is `at_keys`, where it is as written.
    """
    # It widens early, and yet has come to rest by the time that a foot lands.
    swell = (spans.swell / (spans.swell + _SETTLING) ** 0.4)[:, None]
    slack = _SLACK * limb.lengths.sum()
    allowed = spans.blend(at_keys.clip(0), spans.eased) + slack
    pushes, excesses = np.zeros((len(moving), 3)), np.where(moving, np.inf, 0)
    for push in [np.zeros(3), *(amount * way for amount in _AMOUNTS for way in ways)]:
        rows = np.flatnonzero(excesses[spans.index] > 0)
        if not len(rows):
            break
        index, excess = spans.index[rows], np.zeros(len(moving))
        np.maximum.at(excess, index, depth(rows, swell[rows] * push) - allowed[rows])
        # A wider way must be worth its while.
        better = (excesses > 0) & ((excess == 0) | (excess < excesses - slack))
        pushes[better], excesses[better] = push, excess[better]
    found: Floats = swell * pushes[spans.index]
    return found
