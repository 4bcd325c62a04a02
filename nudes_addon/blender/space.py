"""The one conversion between NUDES' space and Blender's: (X, Y, Z) is (-x, -z, y), scaled."""

import numpy as np

from ..geometry.arrays import Floats

_ORDER = [0, 2, 1]
_SIGNS = np.array([-1.0, -1.0, 1.0])


def points(nudes: Floats, scale: float = 1.0) -> Floats:
    result: Floats = nudes[..., _ORDER] * (_SIGNS * scale)
    return result


def from_points(blender: Floats, scale: float = 1.0) -> Floats:
    result: Floats = (blender * (_SIGNS / scale))[..., _ORDER]
    return result


def sizes(nudes: Floats, scale: float = 1.0) -> Floats:
    """Lengths along a part's own axes, which are renamed as the scene's are."""
    result: Floats = np.abs(nudes[..., _ORDER]) * scale
    return result


def rotations(nudes: Floats) -> Floats:
    result: Floats = nudes[..., _ORDER, :][..., _ORDER] * np.outer(_SIGNS, _SIGNS)
    return result


def from_rotations(blender: Floats) -> Floats:
    result: Floats = (blender * np.outer(_SIGNS, _SIGNS))[..., _ORDER, :][..., _ORDER]
    return result


def affine_maps(nudes: Floats, scale: float) -> Floats:
    """For 4 by 4 matrices that move points."""
    maps = nudes.copy()
    maps[..., :3, :3] = rotations(nudes[..., :3, :3])
    maps[..., :3, 3] = points(nudes[..., :3, 3], scale)
    return maps


def view_angles(observe: Floats) -> Floats:
    """OBSERVE's degrees, which turn the scene, as the XZY Euler angles that turn a camera."""
    result: Floats = np.radians(points(observe))
    return result


def linear_colours(srgb: Floats) -> Floats:
    """From a script's 0 to 255 to Blender's scene-linear 0 to 1."""
    value = srgb / 255
    return np.where(value <= 0.04045, value / 12.92, ((value + 0.055) / 1.055) ** 2.4)


def srgb_colours(linear: Floats) -> Floats:
    value = linear.clip(0, 1)
    result: Floats = 255 * np.where(
        value <= 0.0031308, value * 12.92, 1.055 * value ** (1 / 2.4) - 0.055
    )
    return result
