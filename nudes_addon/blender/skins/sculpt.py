"""Keeps what the user has sculpted, through changes of skin and of proportions."""

from typing import Any

import numpy as np

from ...body.figure import Metaball
from ...geometry.arrays import Flags, Floats, apply, transposed
from ...skin.body.flesh import flesh_of
from ...skin.body.metaball_field import Elements, elements_of
from ..rig.rig import Rig
from .metaballs import read_elements


def elements_for(rig: Rig, flesh: Flags) -> Elements:
    """As they were sculpted, or else as the figure gives them."""
    local = _in_part_units(rig, rig.setting("sculpt"))
    if local is None:
        return elements_of(rig.rest, flesh)
    centres, shapes = _part_spaces(rig, local)
    return local._replace(
        centres=centres + apply(shapes, local.centres), reaches=shapes @ local.reaches
    )


def sculpt_of(rig: Rig, shown: Flags) -> list[Any] | None:
    """The elements as the rig stores them, if they were ever sculpted.

    They are in units of their parts, and so follow the proportions. Parts that are not `shown` as
    metaballs keep those that they had.
    """
    found = read_elements(rig)
    kept: list[Any] | None = rig.setting("sculpt", None)
    if found is None:
        return kept
    given = elements_for(rig, flesh_of(rig.rest, np.array(rig.setting("growth"))).parts)
    hidden = given.only(~shown[given.parts])
    found = Elements._make(map(np.concatenate, zip(found, hidden, strict=True)))
    if len(found.parts) == len(given.parts) and _alike(found, given):
        return kept
    centres, shapes = _part_spaces(rig, found)
    into = np.linalg.pinv(shapes)
    local = found._replace(
        centres=apply(into, found.centres - centres), reaches=into @ found.reaches
    )
    return [array.tolist() for array in local]


def metaballs_in(rig: Rig, sculpt: list[Any] | None) -> tuple[Metaball, ...]:
    """As a figure holds them, without any that have no effect. An unsculpted skin has none."""
    local = _in_part_units(rig, sculpt)
    return tuple(
        Metaball.of(int(part), np.hstack([centre, reach.ravel(), box, stiffness]).tolist())
        for part, centre, reach, box, stiffness in zip(*(local or ()), strict=True)
        if stiffness and np.linalg.det(reach)
    )


def _in_part_units(rig: Rig, sculpt: list[Any] | None) -> Elements | None:
    """Those that were sculpted in Blender, or else those that its figure was saved with."""
    if sculpt:
        return Elements(*map(np.array, sculpt))
    if not rig.rest.figure.metaballs:
        return None
    elements = Elements(*map(np.array, zip(*rig.rest.figure.metaballs, strict=True)))
    return elements._replace(reaches=elements.reaches.reshape(-1, 3, 3))


def _part_spaces(rig: Rig, elements: Elements) -> tuple[Floats, Floats]:
    shape = rig.rest.ellipsoids()
    return shape.centres[elements.parts], shape.shapes()[elements.parts]


def _alike(first: Elements, second: Elements) -> bool:
    def facts(elements: Elements) -> list[Floats]:
        squares = elements.reaches @ transposed(elements.reaches)
        order = np.argsort(elements.parts, kind="stable")
        return [
            each[order] for each in (elements.centres, squares, elements.boxes, elements.stiffness)
        ]

    return all(
        np.abs(one - other).max() <= 1e-5 * np.abs(other).max() + 1e-6
        for one, other in zip(facts(first), facts(second), strict=True)
    )
