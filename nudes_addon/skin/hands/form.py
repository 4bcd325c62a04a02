"""The smooth hand's mesh, in the hand's own space.

It begins as a glove of little cubes, so each digit is a tube with a ring of edges on each joint.
The rings are laid on the bones, and the rest is drawn tight over the palm's flesh.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...body.fingers import RELAXED, THUMB, Digits
from ...geometry.arrays import Flags, Floats, Indices, apply, dot, length, unit
from ...geometry.rotations import X, Y, Z, blended
from ..triangles import Triangles

CUFF = -30.0  # where it begins, up the forearm
_WIDE, _LONG, _THICK = 15, 18, 3  # the palm, in cubes
_CUFF_ROWS = 5
_THUMB_ROW = 9
_COLUMNS = (None, 12, 8, 4, 0)  # where each finger leaves the palm
# Where a digit's rings lie: the link, and how far along it. Those before the first are drawn tight.
_RINGS = (0.66, 0.82, 1, 1.2, 1.5, 1.78, 2, 2.28, 2.64, 3)
_THUMB_RINGS = (1.3, 1.52, 1.76, 2, 2.26, 2.62, 3)
_LOOSE_RINGS = (3, 2, 2, 2, 2)
_TIP = np.radians([32, 60])  # the latitudes of the fingertip's rings
_FILLET = 6.0
_ROUNDS = 30


class Form(NamedTuple):
    vertices: Floats
    quads: Indices
    digits: Indices  # by vertex, or -1 on the palm
    cuff: Indices  # the open end's vertices

    def triangles(self) -> Triangles:
        return Triangles(self.vertices, self.quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3))


@cache
def form_of(digits: Digits) -> Form:
    cells, quads = _glove()
    x, y, z = cells.T
    points, owners = _palm_guess(cells) * (digits.girth, 1, digits.girth), np.full(len(x), -1)
    fixed = np.zeros(len(x), dtype=bool)
    for digit, column in enumerate(_COLUMNS):
        if column is None:
            own, ring, up, on = x > _WIDE, x - _WIDE - 1, z - 1.5, y - _THUMB_ROW - 1.5
            across = (up - on) / 2**0.5, (up + on) / 2**0.5  # its pad is half turned to the palm
        else:
            own = (y > _LONG) & (x >= column) & (x <= column + 3)
            ring, across = y - _LONG - 1, (x - column - 1.5, z - 1.5)
        points[own] = _tube(digits, digit, ring[own], np.column_stack(across)[own])
        owners[own], fixed = digit, fixed | (own & (ring >= _LOOSE_RINGS[digit]))
    form = Form(points, quads, owners, np.flatnonzero(y == 0))
    return form._replace(vertices=_drawn_tight(form, digits, fixed, np.where(y < _CUFF_ROWS, 0, 1)))


def _places(digit: int) -> Floats:
    rings = _THUMB_RINGS if digit == THUMB else _RINGS
    loose = np.linspace(0.62 * rings[0], rings[0], _LOOSE_RINGS[digit], endpoint=False)
    return np.array([*loose, *rings, 3, 3])


def _glove() -> tuple[Indices, Indices]:
    """The corners of the cubes' outer faces, and those faces. It is open at the wrist."""
    solid = np.zeros((48, 48, _THICK), dtype=bool)
    solid[:_WIDE, :_LONG] = True
    solid[: _WIDE + len(_places(THUMB)), _THUMB_ROW : _THUMB_ROW + 3] = True
    for digit, column in enumerate(_COLUMNS):
        if column is not None:
            solid[column : column + 3, : _LONG + len(_places(digit))] = True
    padded, faces = np.pad(solid, 1).astype(int), []
    for axis, out in enumerate(np.eye(3, dtype=int)):
        first, second = np.roll(out, 1), np.roll(out, 2)
        square = np.array([0 * out, first, first + second, second])
        for step, corners in ((-1, square), (1, square[::-1])):
            lowest = np.argwhere(np.diff(padded, axis=axis) == step) - 1 + out
            faces.append(lowest[:, None] + corners)
    every = np.concatenate(faces)
    every = every[every[..., 1].max(axis=1) > 0]
    cells, quads = np.unique(every.reshape(-1, 3), axis=0, return_inverse=True)
    return cells, quads.reshape(-1, 4)


def _palm_guess(cells: Indices) -> Floats:
    x, y, z = cells.T
    across, deep = 2 * x / _WIDE - 1, 2 * z / _THICK - 1
    # At the wrist, the flat box's corners go evenly round a ring.
    turn = np.arctan2(deep * (1 - 0.72 * across**2), across)
    wrist = np.column_stack([24 * np.cos(turn), 0 * turn, 18 * np.sin(turn)])
    box = np.column_stack([35 * across, 0 * turn, 14 * deep])
    points = wrist + (box - wrist) * ((y - _CUFF_ROWS) / 5).clip(0, 1)[:, None]
    end = 102 - 12 * (across - 0.3) ** 2
    points[:, 1] = np.interp(y, [0, _CUFF_ROWS, _LONG], [CUFF, 3, 100])
    points[:, 1] *= np.where(y > _CUFF_ROWS, end / 100, 1)
    by_thumb = np.exp(-(((x - _WIDE) / 2.5) ** 2) - ((y - _THUMB_ROW - 1.5) / 3) ** 2)
    points += (by_thumb * z / _THICK)[:, None] * (-4, 0, 20)
    result: Floats = points
    return result


def _tube(digits: Digits, digit: int, rings: Indices, across: Floats) -> Floats:
    """`across` is each vertex's place in its ring's square, from the middle."""
    (joints, axes), places = digits.frames(digit, RELAXED[digit]), _places(digit)
    links = np.minimum(places, 2).astype(int)
    turns = blended(axes[(links - 1).clip(0)], axes[links], np.where(places == links, 0.5, 1))
    centres = np.column_stack([np.interp(places, range(4), each) for each in joints.T])
    latitudes = np.concatenate([np.zeros(len(places) - len(_TIP)), _TIP])[rings]
    latitudes[length(across) < 1] = np.radians(79)
    side, pad = unit(across).T * np.cos(latitudes)
    offsets = side[:, None] * X + np.sin(latitudes)[:, None] * Y + pad[:, None] * Z
    # A flat-sided tube lies inside its round one, but for the line where each joint folds.
    fullness = 1.02 - 0.09 * np.isin(places, (1, 2))[rings] * pad.clip(0)
    radii = np.interp(places, range(4), digits.radii[digit])[rings] * fullness
    result: Floats = centres[rings] + apply(turns[rings], offsets) * radii[:, None]
    return result


def cones_of(digits: Digits, digit: int) -> Floats:
    """Its links at rest, as round cones."""
    ends = np.column_stack([digits.frames(digit, RELAXED[digit])[0], digits.radii[digit]])
    return np.stack([ends[:-1], ends[1:]], axis=1)


def outside(points: Floats, cones: Floats) -> tuple[Floats, Floats]:
    """By point and cone, how far out of it the point is, and which way."""
    start, run = cones[:, 0], cones[:, 1] - cones[:, 0]
    share = dot(points[:, None] - start[:, :3], run[:, :3]) / dot(run[:, :3], run[:, :3])
    nearest = start + share.clip(0, 1)[..., None] * run
    offsets = points[:, None] - nearest[..., :3]
    return length(offsets) - nearest[..., 3], unit(offsets)


def _flesh(digits: Digits) -> tuple[Floats, Floats]:
    """The cones that melt together, and those of the fingers, which melt only into the palm."""
    thumb = cones_of(digits, THUMB)
    web = np.array([thumb[0, 1] * (1, 0.92, 0.9, 0.85), digits.palm[3, 1] * (0.9, 0.66, 1, 0.9)])
    fingers = np.array([cones_of(digits, digit)[0] for digit in range(1, 5)])
    return np.concatenate([digits.palm, thumb[:2], web[None]]), fingers


def _drawn_tight(form: Form, digits: Digits, fixed: Flags, lengthwise: Indices) -> Floats:
    """Vertices with no `lengthwise` freedom only move to the surface, and keep their rings."""
    (melting, fingers), points = _flesh(digits), form.vertices.copy()
    edges = np.stack([form.quads, np.roll(form.quads, 1, axis=1)], axis=-1).reshape(-1, 2)
    free, (starts, ends) = np.flatnonzero(~fixed), edges.T
    own = (form.digits[free, None] < 1) | (form.digits[free, None] == np.arange(1, 5))
    for pull in (0.0, 0.0, *[0.4] * _ROUNDS, 0.0):
        # Long edges pull hardest, so the faces even out and do not slip off the ball of the thumb.
        runs = points[ends] - points[starts]
        strengths = length(runs)
        sums = np.column_stack([np.bincount(starts, strengths * each) for each in runs.T])
        points[free] += (pull * lengthwise[:, None] * sums)[free] / np.bincount(starts, strengths)[
            free, None
        ]
        gaps, ways = outside(points[free], fingers)
        nearest = np.where(own, gaps, np.inf).argmin(axis=1)
        gap, way = (each[range(len(free)), nearest] for each in (gaps, ways))
        gaps, ways = outside(points[free], melting)
        for other, its_way in zip(gaps.T, ways.swapaxes(0, 1), strict=True):
            share = (0.5 + (other - gap) / (2 * _FILLET)).clip(0, 1)
            gap = other + (gap - other) * share - _FILLET * share * (1 - share)
            way = its_way + (way - its_way) * share[:, None]
        points[free] -= unit(way) * gap[:, None]
    return points
