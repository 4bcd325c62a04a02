"""The one conversion between NUDES space and Blender's.

NUDES has y up and measures in its own units. Blender's (X, Y, Z) is NUDES' (-x, -z, y) times
`scale`, the Blender units in one NUDES unit. The change of axes is a reflection, so it reverses the
sense of every rotation. All functions work on the last axes of arrays of any shape.
"""

import numpy as np

from ..geometry.arrays import Floats

_ORDER = [0, 2, 1]
_SIGNS = np.array([-1.0, -1.0, 1.0])

# The sRGB transfer function is a straight line near black, and a power curve above that.
_SRGB_KNEE = 0.04045  # where they meet, as an encoded value
_LINEAR_KNEE = 0.0031308  # where they meet, as a linear value
_SLOPE = 12.92
_OFFSET = 0.055
_GAIN = 1.055
_GAMMA = 2.4


def points(nudes: Floats, scale: float = 1.0) -> Floats:
    """Convert points or vectors, (..., 3), to Blender's space."""
    result: Floats = nudes[..., _ORDER] * (_SIGNS * scale)
    return result


def from_points(blender: Floats, scale: float = 1.0) -> Floats:
    """Convert points or vectors, (..., 3), to NUDES space."""
    result: Floats = (blender * (_SIGNS / scale))[..., _ORDER]
    return result


def sizes(nudes: Floats, scale: float = 1.0) -> Floats:
    """Convert lengths along a part's local axes, which are reordered as the scene's axes are."""
    result: Floats = np.abs(nudes[..., _ORDER]) * scale
    return result


def rotations(nudes: Floats) -> Floats:
    """Convert rotation matrices, (..., 3, 3), to Blender's space."""
    result: Floats = nudes[..., _ORDER, :][..., _ORDER] * np.outer(_SIGNS, _SIGNS)
    return result


def from_rotations(blender: Floats) -> Floats:
    """Convert rotation matrices, (..., 3, 3), to NUDES space."""
    result: Floats = (blender * np.outer(_SIGNS, _SIGNS))[..., _ORDER, :][..., _ORDER]
    return result


def affine_maps(nudes: Floats, scale: float) -> Floats:
    """Convert affine transforms, (..., 4, 4), to Blender's space."""
    maps = nudes.copy()
    maps[..., :3, :3] = rotations(nudes[..., :3, :3])
    maps[..., :3, 3] = points(nudes[..., :3, 3], scale)
    return maps


def view_angles(observe: Floats) -> Floats:
    """Convert OBSERVE's degrees, which turn the scene, to XZY Euler angles that turn a camera."""
    result: Floats = np.radians(points(observe))
    return result


def linear_colours(srgb: Floats) -> Floats:
    """Convert a script's sRGB colours, from 0 to 255, to Blender's scene-linear 0 to 1."""
    encoded = srgb / 255
    dark = encoded / _SLOPE
    light = ((encoded + _OFFSET) / _GAIN) ** _GAMMA
    return np.where(encoded <= _SRGB_KNEE, dark, light)


def srgb_colours(linear: Floats) -> Floats:
    """Convert scene-linear colours, clipped to 0 to 1, to a script's sRGB from 0 to 255."""
    clipped = linear.clip(0, 1)
    dark = clipped * _SLOPE
    light = _GAIN * clipped ** (1 / _GAMMA) - _OFFSET
    result: Floats = 255 * np.where(clipped <= _LINEAR_KNEE, dark, light)
    return result
