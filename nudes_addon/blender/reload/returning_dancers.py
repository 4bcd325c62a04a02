"""Figures that have left their source, and that take up their parts again if it names them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import bpy

from ...body.figure import Figure
from ...body.rest import Rest
from ...motion.company import number_of
from ...motion.motion import Billing
from ...notation.sources.edited_motion import Layers
from ...notation.sources.recipe import Recipe
from ...notation.text.lines import folded
from ..rig.rig import Rig
from ..sources.source import LEFT_KEY, Source, holders
from .cast_changes import CastPlan, plan_cast
from .rig_changes import hide


class Absentee(NamedTuple):
    """A figure that is still in the scene, with the action that it had in the source."""

    source: Source
    rig: Rig

    @property
    def billing(self) -> Billing:
        """This names no figure, so the rig is compared with whichever the score now asks for."""
        figure = self.rig.rest.figure
        return Billing(figure.title, "", number_of(figure))


def plan_with_returns(
    edits: bpy.types.Text, rigs: list[Rig], old: Layers, recipe: Recipe, is_owned: bool
) -> tuple[CastPlan, Layers, list[Absentee]]:
    """Do as `plan_cast`, but use an absentee's rig for a newcomer who is the same dancer.

    The absentees who come back are returned too. Their indices in the plan follow those of `rigs`.
    """
    plan, new = plan_cast(rigs, old, recipe, is_owned)
    cast = recipe.cast or old.source.cast
    returning = _returning(edits, plan.newcomers, cast, is_owned)
    if not returning:
        return plan, new, []

    if not is_owned:
        billings = [absentee.billing for absentee in returning]
        recipe = replace(recipe, cast=(*cast, *billings))
    returning_rigs = [absentee.rig for absentee in returning]
    old = replace(old, rests=old.rests + [rig.rest for rig in returning_rigs])
    plan, new = plan_cast(rigs + returning_rigs, old, recipe, is_owned)
    return plan, new, returning


@contextmanager
def readmitting(returning: list[Absentee], model: Source) -> Iterator[None]:
    """Show the absentees so that they can be checked, and then add them to `model`'s company.

    If the check fails, they are hidden again instead.
    """
    hidden = [absentee.rig for absentee in returning if absentee.source.has_made_figure]
    for rig in hidden:
        hide(rig, is_hidden=False)
    try:
        yield
    except BaseException:
        for rig in hidden:
            hide(rig)
        raise
    for absentee in returning:
        absentee.source.join(model.text, model.edits, absentee.source.role)


def _returning(
    edits: bpy.types.Text, newcomers: list[Rest], cast: tuple[Billing, ...], is_owned: bool
) -> list[Absentee]:
    """Return the absentees who are among the newcomers."""
    absentees = _absentees(edits) if newcomers else []
    numbers_taken = {billing.number for billing in cast}

    def is_same(absentee: Absentee, figure: Figure) -> bool:
        """A script's figure is known by its parts, and a score's dancer by name."""
        if is_owned:
            return not set(figure.parts).isdisjoint(absentee.rig.rest.figure.parts)
        # Another dancer's parts may have been given this one's ending in the meantime.
        is_free = absentee.billing.number not in numbers_taken
        return is_free and folded(absentee.billing.name) == folded(figure.title)

    returning = []
    for rest in newcomers:
        match = next((each for each in absentees if is_same(each, rest.figure)), None)
        if match:
            returning.append(match)
            absentees.remove(match)
            numbers_taken.add(match.billing.number)
    return returning


def _absentees(edits: bpy.types.Text) -> list[Absentee]:
    """Return the figures that left the source with these edits, and have had no other since."""
    absentees = []
    for armature in bpy.data.objects:
        if armature.type != "ARMATURE" or not armature.users_scene:
            continue
        for holder in holders(armature):
            action = holder.action
            has_left = action.get(LEFT_KEY) == edits and not Source.of(armature)
            if has_left and (rig := Rig.of(armature)):
                absentees.append(Absentee(Source(armature, action), rig))
    return absentees
