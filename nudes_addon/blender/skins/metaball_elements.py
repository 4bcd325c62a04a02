"""Converts between `Elements`, which are arrays in NUDES space, and Blender's metaball elements."""

from typing import Literal, NamedTuple, cast

import numpy as np
from bpy.types import MetaBall, MetaElement, Object
from mathutils import Matrix

from ...geometry.arrays import Flags, Floats, length
from ...skin.body.metaball_field import MOST_STIFFNESS, THRESHOLD, Elements
from .. import space

RENDER_CELL_RATIO = 0.6  # The side of a grid cell in a render, as a share of the viewport's.
_LEAST_RESOLUTION = 0.01  # In the basis object's own units. Blender has a lower limit.
_LEAST_RADIUS = 1e-9  # In Blender's units. It keeps a division by the radius finite.

_ElementType = Literal["BALL", "ELLIPSOID", "CAPSULE", "PLANE", "CUBE"]
# The field is constant inside an element's core: a point, a line, a rectangle or a box.
_CORE_DIMENSIONS = {"BALL": 0, "ELLIPSOID": 0, "CAPSULE": 1, "PLANE": 2, "CUBE": 3}
_TYPE_BY_LAST_CORE_AXIS: tuple[_ElementType, ...] = ("CAPSULE", "PLANE", "CUBE")


class Element(NamedTuple):
    """One row of `Elements`."""

    part: int
    centre: Floats
    reach: Floats
    box: Floats
    stiffness: float


def metaball_data(ball: Object) -> MetaBall:
    return cast("MetaBall", ball.data)


def set_grid(basis: Object, elements: Elements, cell: float) -> None:
    """Set a family's threshold and the side of its grid cells, in metres, on its basis object."""
    # The grid is in the object's own space, so scaling that gets round Blender's least resolution.
    resolution = max(cell, _LEAST_RESOLUTION)
    basis.scale = (cell / resolution,) * 3
    metaball = metaball_data(basis)
    metaball.resolution = resolution
    metaball.render_resolution = resolution * RENDER_CELL_RATIO
    metaball.threshold = THRESHOLD * _stiffness_scale(elements)


def add_elements(
    metaball: MetaBall, elements: Elements, chosen: Flags, to_object: Floats, scale: float
) -> None:
    """Add the chosen elements to a metaball.

    `scale` converts NUDES units to Blender's. The 4 by 4 matrix `to_object` then takes them from
    the armature's space to that of the metaball's object.
    """
    rotation = to_object[:3, :3]
    translation = to_object[:3, 3]
    for _, centre, reach, box, stiffness in zip(*elements.only(chosen), strict=True):
        semi_axes = rotation @ space.points(reach.T, scale).T
        element = _new_element(metaball, semi_axes, box)
        element.co = rotation @ space.points(centre, scale) + translation
        element.stiffness = abs(stiffness) * _stiffness_scale(elements)
        element.use_negative = bool(stiffness < 0)


def read_element(
    element: MetaElement, part: int, to_armature: Floats, scale: float, stiffness_scale: float
) -> Element:
    """Convert one of Blender's elements to NUDES space. It is the inverse of `add_elements`."""
    linear = to_armature[:3, :3]
    sizes = np.array([element.size_x, element.size_y, element.size_z])
    radius = max(element.radius, _LEAST_RADIUS)
    centre = linear @ np.array(element.co) + to_armature[:3, 3]
    semi_axes = linear @ np.array(element.rotation.normalized().to_matrix()) * radius
    if element.type == "ELLIPSOID":
        semi_axes = semi_axes * sizes
    is_core_axis = np.arange(3) < _CORE_DIMENSIONS[element.type]
    sign = -1 if element.use_negative else 1
    return Element(
        part=part,
        centre=space.from_points(centre, scale),
        reach=space.from_points(semi_axes.T, scale).T,
        box=sizes / radius * is_core_axis,
        stiffness=element.stiffness * stiffness_scale * sign,
    )


def _new_element(metaball: MetaBall, semi_axes: Floats, box: Floats) -> MetaElement:
    """Add an element whose influence has these semi-axes (columns), round a core of this box."""
    element_type: _ElementType
    if box.any():
        element_type = _TYPE_BY_LAST_CORE_AXIS[np.flatnonzero(box).max()]
        lengths = length(semi_axes.T)
        axes = semi_axes / lengths
        radius = lengths.mean()
        sizes = box * lengths
    else:
        element_type = "ELLIPSOID"
        axes, lengths, _ = np.linalg.svd(semi_axes)
        radius = lengths.max()
        sizes = lengths / radius
    axes[:, 2] *= np.sign(np.linalg.det(axes))  # A quaternion cannot hold a reflection.
    element = metaball.elements.new(type=element_type)
    element.rotation = Matrix(axes.tolist()).to_quaternion()
    element.radius = radius
    element.size_x, element.size_y, element.size_z = sizes
    return element


def _stiffness_scale(elements: Elements) -> float:
    """Return the factor that brings every stiffness within Blender's limit.

    Scaling the stiffnesses and the threshold alike leaves the surface where it is.
    """
    greatest = float(np.abs(elements.stiffness).max())
    return min(MOST_STIFFNESS / greatest, 1.0)
