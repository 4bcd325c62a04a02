"""Works out which rigs must change, come or go for a new version of a source. It changes none."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...body.figure import Figure
from ...body.proportions import instance_of
from ...body.rest import Rest, rest_of, rests_of
from ...motion.company import number_of
from ...motion.motion import Billing, Motion
from ...notation.sources.edited_motion import Layers, kept, layers_of
from ...notation.sources.recipe import Recipe
from ..rig.rig import Rig

_SAME_COLOUR = 0.5  # of 255; a colour that is read back from a material is not exact


@dataclass
class Plan:
    """Rigs are given by their places in the company."""

    templates: dict[int, Rest] = field(default_factory=dict)  # for those whose shape has changed
    relabelled: dict[int, Rest] = field(default_factory=dict)  # only a name or a mass has changed
    gone: set[int] = field(default_factory=set)
    newcomers: list[Rest] = field(default_factory=list)
    dressed: Motion | None = None  # a performance in which recast figures have their own textures

    def rest_of(self, place: int, rig: Rig) -> Rest:
        template = self.templates.get(place) or self.relabelled.get(place)
        if template is None:
            return rig.rest
        return instance_of(template, rig.proportions().of_parts(template.figure.parts))

    def rests(self, rigs: list[Rig]) -> list[Rest]:
        """Of the company that there will be."""
        staying = [self.rest_of(n, rig) for n, rig in enumerate(rigs) if n not in self.gone]
        return staying + self.newcomers

    def remake(self, place: int, rig: Rig, template: Rest) -> None:
        """Notes whatever the rig needs in order to be that figure."""
        own = rig.template()
        figure = template.figure
        if not (figure.is_like(own.figure) and figure.is_sculpted_like(own.figure)):
            self.templates[place] = template
        elif _labels(figure) != _labels(own.figure):
            self.relabelled[place] = replace(own, figure=figure)


def _labels(figure: Figure) -> tuple[object, ...]:
    """What may change about a figure with no change to its bones or its skin."""
    return figure.title, figure.masses().round(6).tolist(), figure.rights


def planned(rigs: list[Rig], old: Layers, recipe: Recipe, is_owned: bool) -> tuple[Plan, Layers]:
    """The plan, and the layers of the company that there will be, with or without edits.

    `is_owned` tells that the figures are a script's own, and so change with it.
    """
    if recipe == old.recipe:
        return Plan(), old
    if quick := not is_owned and kept(recipe, old.rests, old.edits_text):
        return Plan(), quick
    folder = recipe.folder()
    if recipe.is_score and not recipe.cast:
        recipe = replace(recipe, cast=old.source.cast)
    motion = recipe.perform(old.rests, folder, earlier=old.source)
    if is_owned:
        plan = _for_script(rigs, old.source, motion)
    elif recipe.is_score:
        plan = _for_score(rigs, recipe.cast, motion)
        recipe = replace(recipe, cast=motion.cast, colours=_colours(recipe, motion))
    else:
        plan = Plan()
    recipe, rests = recipe.holding(folder), plan.rests(rigs)
    if plan.dressed:  # Each dancer keeps any proportions that the user has given.
        motion = recipe.perform(rests)
    return plan, layers_of(recipe, rests, motion, earlier=old)


def _for_script(rigs: list[Rig], before: Motion, motion: Motion) -> Plan:
    """Each rig goes on as the figure with which it shares the most parts."""
    plan, rests = Plan(), rests_of(motion.figure, motion.orientations)[0]
    for place, rig in enumerate(rigs):
        names = set(rig.rest.figure.parts)
        best = max(rests, key=lambda rest: len(names & set(rest.figure.parts)), default=None)
        if best is None or not names & set(best.figure.parts):
            plan.gone.add(place)
        else:
            rests.remove(best)
            plan.remake(place, rig, best)
    # A figure that the user has deleted does not come back.
    plan.newcomers = [rest for rest in rests if not set(rest.figure.parts) <= set(before.parts)]
    return plan


def _for_score(rigs: list[Rig], before: tuple[Billing, ...], motion: Motion) -> Plan:
    """The casting has given each dancer who stays the number that they had."""
    plan, earlier = Plan(), {billing.number: billing for billing in before}
    places = {number_of(rig.rest.figure): place for place, rig in enumerate(rigs)}
    for billing, parts in zip(motion.cast, motion.dancers, strict=True):
        was, place = earlier.get(billing.number), places.pop(billing.number, None)
        if was is None:
            plan.newcomers.append(_rest_in(motion, parts))
            plan.dressed = motion
        elif place is None:  # The user has deleted this dancer's figure.
            continue
        elif was.figure != billing.figure:
            plan.remake(place, rigs[place], _rest_in(motion, parts))
            plan.dressed = motion
        elif was.name != billing.name:
            own = rigs[place].template()
            renamed = replace(own.figure, titles={0: billing.name})
            plan.remake(place, rigs[place], replace(own, figure=renamed))
    plan.gone = set(places.values())
    return plan


def _rest_in(motion: Motion, parts: list[int]) -> Rest:
    own = motion.only(parts)
    return rest_of(own.figure, own.orientations)


def _colours(recipe: Recipe, motion: Motion) -> dict[str, list[float]]:
    """By part. Only a figure that has just been read has its own; one from a rig is grey."""
    colours = dict(recipe.colours or {})
    figures = {billing.number: billing.figure for billing in recipe.cast}
    for billing, parts in zip(motion.cast, motion.dancers, strict=True):
        if figures.get(billing.number) == billing.figure:
            continue
        for part in parts:
            name, colour = motion.parts[part], motion.colours[0, part]
            if name not in colours or np.abs(colour - colours[name]).max() > _SAME_COLOUR:
                colours[name] = colour.tolist()
    return colours
