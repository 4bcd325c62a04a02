"""Keeps the metaballs that the user has sculpted, through changes of skin and of proportions.

Sculpted elements are stored in part space, in which their part's ellipsoid is the unit sphere. So
they follow the part when it is resized.
"""

from typing import Any, TypeAlias

import numpy as np

from ...body.figure import Metaball
from ...geometry.arrays import Flags, Floats, apply, transposed
from ...skin.body.flesh import flesh_of
from ...skin.body.metaball_field import Elements, elements_of
from ..rig.rig import Rig
from .metaballs import read_elements

StoredSculpt: TypeAlias = list[Any]
"""The arrays of an `Elements` in part space, as the nested lists that JSON can hold."""

# Blender keeps elements in single precision. Smaller differences than these are not sculpting.
_RELATIVE_TOLERANCE = 1e-5
_ABSOLUTE_TOLERANCE = 1e-6


def elements_for(rig: Rig, is_flesh: Flags) -> Elements:
    """Return the rig's elements at rest: the sculpted ones, or else those of its flesh parts."""
    local = _local_elements(rig, rig.setting("sculpt"))
    if local is None:
        return elements_of(rig.rest, is_flesh)
    part_centres, part_shapes = _part_spaces(rig, local)
    return local._replace(
        centres=part_centres + apply(part_shapes, local.centres),
        reaches=part_shapes @ local.reaches,
    )


def sculpt_of(rig: Rig, is_shown: Flags) -> StoredSculpt | None:
    """Return what the rig should store of its metaballs, or None if they were never sculpted.

    `is_shown` says which parts are shown as metaballs. The others keep the elements that they had.
    """
    in_scene = read_elements(rig)
    stored: StoredSculpt | None = rig.setting("sculpt", None)
    if in_scene is None:
        return stored
    flesh = flesh_of(rig.rest, np.array(rig.setting("growth")))
    expected = elements_for(rig, flesh.parts)
    hidden = expected.only(~is_shown[expected.parts])
    present = Elements._make(map(np.concatenate, zip(in_scene, hidden, strict=True)))
    if len(present.parts) == len(expected.parts) and _are_alike(present, expected):
        return stored
    part_centres, part_shapes = _part_spaces(rig, present)
    to_part_space = np.linalg.pinv(part_shapes)
    local = present._replace(
        centres=apply(to_part_space, present.centres - part_centres),
        reaches=to_part_space @ present.reaches,
    )
    return [array.tolist() for array in local]


def metaballs_in(rig: Rig, sculpt: StoredSculpt | None) -> tuple[Metaball, ...]:
    """Return the sculpted elements as a `Figure` holds them, without any that have no effect."""
    local = _local_elements(rig, sculpt)
    if local is None:
        return ()
    metaballs = []
    for part, centre, reach, box, stiffness in zip(*local, strict=True):
        if stiffness and np.linalg.det(reach):
            numbers = np.hstack([centre, reach.ravel(), box, stiffness])
            metaballs.append(Metaball.of(int(part), numbers.tolist()))
    return tuple(metaballs)


def _local_elements(rig: Rig, sculpt: StoredSculpt | None) -> Elements | None:
    """Return, in part space, the elements sculpted in Blender or else those of the figure."""
    if sculpt:
        return Elements(*map(np.array, sculpt))
    if not rig.rest.figure.metaballs:
        return None
    columns = zip(*rig.rest.figure.metaballs, strict=True)
    elements = Elements(*map(np.array, columns))
    return elements._replace(reaches=elements.reaches.reshape(-1, 3, 3))


def _part_spaces(rig: Rig, elements: Elements) -> tuple[Floats, Floats]:
    """Return the centre of each element's part, and the matrix that maps the unit sphere to it."""
    ellipsoids = rig.rest.ellipsoids()
    return ellipsoids.centres[elements.parts], ellipsoids.shapes()[elements.parts]


def _are_alike(first: Elements, second: Elements) -> bool:
    """Return whether two equally long sets of elements differ only by rounding."""
    for found, expected in zip(_invariants(first), _invariants(second), strict=True):
        tolerance = _RELATIVE_TOLERANCE * np.abs(expected).max() + _ABSOLUTE_TOLERANCE
        if not np.abs(found - expected).max() <= tolerance:
            return False
    return True


def _invariants(elements: Elements) -> list[Floats]:
    """Return the elements' arrays in order of part, in a form that is the same for equal shapes.

    Many reach matrices R give the same ellipsoid, but they all have the same R Rᵀ.
    """
    quadrics = elements.reaches @ transposed(elements.reaches)
    order = np.argsort(elements.parts, kind="stable")
    arrays = (elements.centres, quadrics, elements.boxes, elements.stiffness)
    return [array[order] for array in arrays]
