"""Works out which rigs must change, come or go for a new version of a source. It changes none."""

from dataclasses import dataclass, field, replace

import numpy as np

from ...body.figure import Figure
from ...body.proportions import instance_of
from ...body.rest import Rest, rest_of, rests_of
from ...geometry.arrays import Floats
from ...motion.company import number_of
from ...motion.motion import Billing, Motion
from ...notation.sources.edited_motion import Layers, kept, layers_of
from ...notation.sources.recipe import Recipe
from ...notation.stage.costumes import costume_numbers, costumed
from ..rig.rig import Rig

# This is out of 255. A colour that is read back from a material is not exact.
_COLOUR_TOLERANCE = 0.5


@dataclass
class CastPlan:
    """What has to happen to a company's rigs, each of which goes by its index in the company.

    A template is a figure as it was made, before the user's proportions are applied to it.

    Attributes:
        templates: The new template of each rig whose bones and skin must be built again.
        relabelled: The new template of each rig that keeps its shape, as with a new name or mass.
        gone: The rigs that are no longer in the source.
        newcomers: The figures that have no rig yet.
        dressed: A performance in which newly cast figures have their own textures.
    """

    templates: dict[int, Rest] = field(default_factory=dict)
    relabelled: dict[int, Rest] = field(default_factory=dict)
    gone: set[int] = field(default_factory=set)
    newcomers: list[Rest] = field(default_factory=list)
    dressed: Motion | None = None

    def rest_of(self, place: int, rig: Rig) -> Rest:
        """Return the figure that this rig will have, with the user's proportions."""
        template = self.templates.get(place) or self.relabelled.get(place)
        if template is None:
            return rig.rest
        return instance_of(template, rig.proportions().of_parts(template.figure.parts))

    def rests(self, rigs: list[Rig]) -> list[Rest]:
        """Return the figures of the company that there will be."""
        staying = [
            self.rest_of(place, rig) for place, rig in enumerate(rigs) if place not in self.gone
        ]
        return staying + self.newcomers

    def recast(self, place: int, rig: Rig, template: Rest) -> None:
        """Note whatever the rig needs in order to become that figure."""
        present = rig.template()
        figure = template.figure
        if not (figure.is_like(present.figure) and figure.is_sculpted_like(present.figure)):
            self.templates[place] = template
        elif _labels(figure) != _labels(present.figure):
            self.relabelled[place] = replace(present, figure=figure)


def _labels(figure: Figure) -> tuple[object, ...]:
    """Return what may change about a figure with no change to its bones or its skin."""
    return figure.title, figure.masses().round(6).tolist(), figure.rights


def plan_cast(
    rigs: list[Rig], old: Layers, recipe: Recipe, is_owned: bool
) -> tuple[CastPlan, Layers]:
    """Return the plan for a new recipe, and the layers of the company that there will be.

    Those layers may still hold the old edits. `is_owned` tells that the figures are a script's
    own, and so change with it.
    """
    if recipe == old.recipe:
        return CastPlan(), old
    cached = None if is_owned else kept(recipe, old.rests, old.edits_text)
    if cached:
        return CastPlan(), cached

    folder = recipe.folder()
    if recipe.is_score and not recipe.cast:
        recipe = replace(recipe, cast=old.source.cast)
    motion = recipe.perform(old.rests, folder, earlier=old.source)
    if is_owned:
        plan = _plan_for_script(rigs, old.source, motion)
    elif recipe.is_score:
        plan = _plan_for_score(rigs, recipe.cast, motion)
        recipe = replace(recipe, cast=motion.cast, colours=_part_colours(recipe, motion, rigs))
    else:
        plan = CastPlan()

    recipe = recipe.holding(folder)
    rests = plan.rests(rigs)
    if plan.dressed:  # Each dancer keeps any proportions that the user has given.
        motion = recipe.perform(rests)
    return plan, layers_of(recipe, rests, motion, earlier=old)


def _plan_for_script(rigs: list[Rig], before: Motion, motion: Motion) -> CastPlan:
    """Let each rig go on as the figure with which it shares the most parts."""
    plan = CastPlan()
    unmatched = rests_of(motion.figure, motion.orientations)[0]
    for place, rig in enumerate(rigs):
        names = set(rig.rest.figure.parts)
        best = max(unmatched, key=lambda rest: len(names & set(rest.figure.parts)), default=None)
        if best is None or names.isdisjoint(best.figure.parts):
            plan.gone.add(place)
        else:
            unmatched.remove(best)
            plan.recast(place, rig, best)
    # A figure that the user has deleted does not come back.
    old_parts = set(before.parts)
    plan.newcomers = [rest for rest in unmatched if not old_parts.issuperset(rest.figure.parts)]
    return plan


def _plan_for_score(rigs: list[Rig], before: tuple[Billing, ...], motion: Motion) -> CastPlan:
    """Match rigs to dancers by number, as the casting lets each dancer who stays keep theirs."""
    plan = CastPlan()
    old_billings = {billing.number: billing for billing in before}
    unmatched = {number_of(rig.rest.figure): place for place, rig in enumerate(rigs)}
    for billing, parts in zip(motion.cast, motion.dancers, strict=True):
        old_billing = old_billings.get(billing.number)
        place = unmatched.pop(billing.number, None)
        if old_billing is None:
            plan.newcomers.append(_rest_in(motion, parts))
            plan.dressed = motion
        elif place is None:  # The user has deleted this dancer's figure.
            continue
        elif old_billing.figure != billing.figure and not rigs[place].is_character:
            plan.recast(place, rigs[place], _rest_in(motion, parts))
            plan.dressed = motion
        elif old_billing.name != billing.name:
            template = rigs[place].template()
            renamed = replace(template.figure, titles={0: billing.name})
            plan.recast(place, rigs[place], replace(template, figure=renamed))
    plan.gone = set(unmatched.values())
    return plan


def _rest_in(motion: Motion, parts: list[int]) -> Rest:
    dancer = motion.only(parts)
    return rest_of(dancer.figure, dancer.orientations)


def _part_colours(recipe: Recipe, motion: Motion, rigs: list[Rig]) -> dict[str, list[float]]:
    """Return the recipe's colour for each part's name, with those of newly cast figures added.

    Only a figure that has just been read has its colours in the motion. One from a rig is grey.
    A dancer who has moved in the score may have another costume.
    """
    colours = dict(recipe.colours or {})
    worn = zip(recipe.cast, costume_numbers(recipe.cast), strict=True)
    old_costumes = {billing.number: (billing.figure, number) for billing, number in worn}
    plain = _plain_colours(recipe, rigs)
    dancers = zip(motion.cast, motion.dancers, costume_numbers(motion.cast), strict=True)
    for billing, parts, number in dancers:
        if not number:
            plain.setdefault(billing.figure, motion.colours[0, parts])
        if old_costumes.get(billing.number) == (billing.figure, number):
            continue
        own = motion.colours[0, parts]
        # If the user has deleted the first dancer of a figure, its own colours may be unknown.
        if billing.figure in plain and plain[billing.figure].shape == own.shape:
            own = costumed(plain[billing.figure], _rest_in(motion, parts), number)
        for part, colour in zip(parts, own, strict=True):
            name = motion.parts[part]
            if name not in colours or np.abs(colour - colours[name]).max() > _COLOUR_TOLERANCE:
                colours[name] = colour.tolist()
    return colours


def _plain_colours(recipe: Recipe, rigs: list[Rig]) -> dict[str, Floats]:
    """Return each figure's own colours, as the first dancer to have it wears them."""
    by_number = {number_of(rig.rest.figure): rig.rest.figure.parts for rig in rigs}
    known = recipe.colours or {}
    plain: dict[str, Floats] = {}
    for billing in recipe.cast:
        parts = by_number.get(billing.number, ())
        if parts and all(name in known for name in parts):
            plain.setdefault(billing.figure, np.array([known[name] for name in parts]))
    return plain
