"""A head's hair and ears, which no action moves. Their places are points in the head's space."""

import numpy as np

from ...geometry.arrays import Floats, apply, dot, length, unit
from ...geometry.ellipsoids import Ellipsoids
from .patches import Look, Patch, Tissue, circle, grid, ring
from .skull import HEAD, RADIUS, on_skull

# The hairline's height by degrees round from the nose: swept from a parting, and cropped.
_DEGREES = (0, 12, 28, 44, 58, 72, 82, 92, 104, 118, 140, 180)
_SWEPT = (77, 75, 68, 55, 37, 18, 12, 17, 7, -20, -44, -52)
_CROPPED = (66, 66, 66, 62, 40, 8, 2, 20, 12, -16, -40, -48)
_THINNEST = 4.0


def hair(shapes: Ellipsoids, rugged: float) -> Patch:
    """A cap over the skull that fills these shapes. With none, it is tucked under the skin."""
    degrees = np.arange(-180, 180, 5.0)
    line = np.interp(
        np.abs(degrees), _DEGREES, np.add(_SWEPT, rugged * np.subtract(_CROPPED, _SWEPT))
    )
    line = (np.roll(line, 1) + 2 * line + np.roll(line, -1)) / 4
    shares = np.array([0, 0.004, 0.02, 0.05, 0.1, 0.15, *np.linspace(0.21, 0.999, 12)])[:, None]
    heights = HEAD[1] * np.sin(np.arcsin(line / HEAD[1]) * (1 - shares) + shares * np.pi / 2)
    places = ring(np.radians(degrees) * RADIUS, heights, 0)
    scalp = on_skull(places.reshape(-1, 3), rugged).reshape(places.shape)
    ways, near = unit(scalp), length(scalp)
    spare = [_reach(ways, shapes.only(n)) - near for n in range(len(shapes.centres))]
    thick = np.sum([each.clip(0) ** 3 for each in spare] or [-(_THINNEST**3)], axis=0)
    thick = np.cbrt(thick + _THINNEST**3)
    rounded = np.sqrt(1 - (1 - (shares / 0.16).clip(0, 1)) ** 2)
    return grid(
        scalp + ways * ((thick + 1.5 * bool(spare)) * rounded - 1.5)[..., None],
        Look.HAIR,
        Tissue.FIXED,
    )


def _reach(ways: Floats, shape: Ellipsoids) -> Floats:
    """How far from the head's centre each ray leaves the shape, or about 0 if it misses."""
    ways, centre = (apply(shape.unshapes(), each) for each in (ways, shape.centres))
    along, speed = dot(ways, centre), dot(ways, ways)
    room = along**2 - speed * (dot(centre, centre) - 1)
    result: Floats = (room > 0) * (along + np.sqrt(room.clip(0))) / speed
    return result


def ear() -> Patch:
    """The left one: a dish that faces out and forward."""
    across, up = circle(18)
    profile = ((0.5, -9), (0.92, -2.5), (1, 0.5), (0.92, 2.6), (0.74, 2.8), (0.55, 0.6), (1e-3, -1))
    rows = np.array([ring(r * (10 + 1.8 * up) * across, r * 17 * up, out) for r, out in profile])
    axes = np.array([[0.55, 0, -0.83], [0.1, 0.99, -0.1], [0.83, 0, 0.55]])
    return grid(rows @ axes + (71, -12, -4), Look.SKIN, Tissue.FIXED)
