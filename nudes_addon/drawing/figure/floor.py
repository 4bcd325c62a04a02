"""A studio floor with the dancers' soft shadows, as a parallel camera sees it.

It is drawn here, and not by the renderer, because real shadows would double a picture's time.
Pictures are (rows from the top, columns, RGB) from 0 to 1, and places are in NUDES units.
"""

import numpy as np

from ...geometry.arrays import Floats, apply
from ...geometry.ellipsoids import Ellipsoids
from ...motion.easing import ease

_WALL = np.array([0.965, 0.96, 0.95], dtype="f")
_BOARDS = np.array([0.87, 0.81, 0.72], dtype="f")
_BOARD_WIDTH = 500.0
_JOINT_DARKNESS = 0.09
_FADING = 1500.0  # Over this distance the floor fades into the wall,
_ROOM_BEHIND = 900.0  # and it is whole for this far behind the dance.
_SHADOW_DARKNESS = 0.5
_SHADOW_SPOTS = np.array([-0.6, 0.0, 0.6])  # Along each part, as shares of its longest semi-axis.
_SPREADING = 0.13  # A shadow widens by this share of its part's height.
_SPOT_DENSITY = 0.55


class Floor:
    """For one size of picture. `corners` are those of the room that the dance takes up."""

    def __init__(self, size: tuple[int, int], corners: Floats) -> None:
        width, height = size
        self._rights = np.arange(width, dtype="f") + 0.5 - width / 2
        self._ups = height / 2 - 0.5 - np.arange(height, dtype="f")
        self._corners = corners
        self._last: tuple[bytes, Floats] | None = None

    def picture(self, view: Floats, centre: Floats, scale: float, parts: Ellipsoids) -> Floats:
        """The rows of `view` are the picture's right, up and depth. `scale` is pixels to a unit."""
        key = np.concatenate([view, centre, scale], axis=None).tobytes()
        if not self._last or self._last[0] != key:
            self._last = key, self._bare(view, centre, scale)
        shade = 1 - _SHADOW_DARKNESS * (1 - np.exp(-self._shadows(view, centre, scale, parts)))
        shaded: Floats = self._last[1] * shade[..., None]
        return shaded

    def _bare(self, view: Floats, centre: Floats, scale: float) -> Floats:
        right, up, depth = view
        # A row of the picture is a level line on the floor, since the camera never rolls.
        starts = centre + np.outer(self._ups / scale, up)
        starts -= np.outer(starts[:, 1] / depth[1], depth)
        away = np.cross(right, (0, 1, 0)) * np.sign(np.cross(right, (0, 1, 0)) @ up)
        behind = starts @ away - (self._corners @ away).max() - _ROOM_BEHIND
        presence = (1 - ease(behind / _FADING)).astype("f")
        rows = presence > 0

        joints = np.zeros((int(rows.sum()), len(self._rights)), dtype="f")
        for axis in (0, 2):
            places = np.add.outer(starts[rows, axis], self._rights * right[axis] / scale)
            off_joint = np.abs((places + _BOARD_WIDTH / 2) % _BOARD_WIDTH - _BOARD_WIDTH / 2)
            per_pixel = np.hypot(starts[0, axis] - starts[1, axis], right[axis] / scale)
            joints = np.maximum(joints, (1 - off_joint / per_pixel).clip(0))
        boards = _BOARDS * (1 - _JOINT_DARKNESS * joints[..., None])
        picture = np.tile(_WALL, (len(self._ups), len(self._rights), 1))
        picture[rows] += presence[rows, None, None] * (boards - _WALL)
        return picture

    def _shadows(self, view: Floats, centre: Floats, scale: float, parts: Ellipsoids) -> Floats:
        """Each part casts a few round spots straight down, which are wider and fainter if high."""
        sizes = np.abs(parts.semi_axes)
        lengthwise = apply(parts.shapes(), np.eye(3)[sizes.argmax(axis=1)])
        spots = (parts.centres + _SHADOW_SPOTS[:, None, None] * lengthwise).reshape(-1, 3)
        radii = np.tile(np.median(sizes, axis=1), len(_SHADOW_SPOTS)) + 1e-6
        spreads = radii + _SPREADING * spots[:, 1].clip(0)
        rights, ups = scale * view[:2] @ (spots * (1, 0, 1) - centre).T
        across = (self._rights - rights[:, None]) / (scale * spreads[:, None])
        along = (self._ups - ups[:, None]) / (scale * abs(view[2, 1]) * spreads[:, None])
        densities = _SPOT_DENSITY * (radii / spreads) ** 2
        by_row = (densities[:, None] * np.exp(-0.5 * along**2)).astype("f")
        shadows: Floats = by_row.T @ np.exp(-0.5 * across**2).astype("f")
        return shadows
