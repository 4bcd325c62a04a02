"""Figures that have left their source, and that take up their parts again if it names them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import bpy

from ...body.rest import Rest
from ...motion.company import number_of
from ...motion.motion import Billing
from ...notation.sources.edited_motion import Layers
from ...notation.sources.recipe import Recipe
from ...notation.text.lines import folded
from ..rig.rig import Rig
from ..sources.source import LEFT_KEY, Source, holders
from .cast_changes import Plan, planned
from .rig_changes import hide


class Absentee(NamedTuple):
    source: Source
    rig: Rig

    @property
    def billing(self) -> Billing:
        """With no figure, so that it is compared with whichever the score now asks for."""
        figure = self.rig.rest.figure
        return Billing(figure.title, "", number_of(figure))


def planned_with_returns(
    edits: Any, rigs: list[Rig], old: Layers, recipe: Recipe, is_owned: bool
) -> tuple[Plan, Layers, list[Absentee]]:
    """As `planned`, with those who come back. Their places in the plan follow those of `rigs`."""
    plan, new = planned(rigs, old, recipe, is_owned)
    cast = recipe.cast or old.source.cast
    back = _returning(edits, plan.newcomers, cast, is_owned)
    if not back:
        return plan, new, []
    if not is_owned:
        recipe = replace(recipe, cast=(*cast, *(each.billing for each in back)))
    old = replace(old, rests=[*old.rests, *(each.rig.rest for each in back)])
    return *planned([*rigs, *(each.rig for each in back)], old, recipe, is_owned), back


@contextmanager
def readmitting(back: list[Absentee], model: Source) -> Iterator[None]:
    """They show, so that they can be checked. Unless that fails, they join `model`'s company."""
    hidden = [each.rig for each in back if each.source.has_made_figure]
    for rig in hidden:
        hide(rig, is_hidden=False)
    try:
        yield
    except BaseException:
        for rig in hidden:
            hide(rig)
        raise
    for source, _ in back:
        source.join(model.text, model.edits, source.role)


def _returning(
    edits: Any, newcomers: list[Rest], cast: tuple[Billing, ...], is_owned: bool
) -> list[Absentee]:
    """A script's figure is known by its parts, and a score's dancer by name."""
    absentees = _absentees(edits) if newcomers else []
    back, taken = [], {each.number for each in cast}
    for figure in (rest.figure for rest in newcomers):
        for each in absentees:
            if is_owned:
                is_same = not set(figure.parts).isdisjoint(each.rig.rest.figure.parts)
            else:
                # Another dancer's parts may have been given this one's ending in the meantime.
                is_free = each.billing.number not in taken
                is_same = is_free and folded(each.billing.name) == folded(figure.title)
            if is_same:
                back.append(each)
                absentees.remove(each)
                taken.add(each.billing.number)
                break
    return back


def _absentees(edits: Any) -> list[Absentee]:
    """Those that have left the source which has these edits, and have no other source since."""
    armatures = (each for each in bpy.data.objects if each.type == "ARMATURE" and each.users_scene)
    return [
        Absentee(Source(armature, holder.action), rig)
        for armature in armatures
        for holder in holders(armature)
        if holder.action.get(LEFT_KEY) == edits
        and not Source.of(armature)
        and (rig := Rig.of(armature))
    ]
