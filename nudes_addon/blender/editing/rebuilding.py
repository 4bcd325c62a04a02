"""Changes to the rigs themselves, when a script's figures change or an edit needs more of them."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...body.kinematics import joint_offsets
from ...body.proportions import instance_of
from ...body.rest import Rest, rest_of, rests_of
from ...motion.company import number_of
from ...motion.motion import Motion, is_constant
from ...motion.tracks import Track
from ...notation.layers import Layers
from ...problems import Notice
from .. import compat, space, stored
from ..altering import altering
from ..bones import add_size_bones, build_bones
from ..context import transaction
from ..dressing.skins import dress
from ..importing import features_for
from ..rig import SIZE_KEY, Rig, new_rig
from .sources import Role, Source


@dataclass
class Plan:
    """Rigs are given by their numbers in the company."""

    templates: dict[int, Rest] = field(default_factory=dict)  # for those whose figure has changed
    gone: set[int] = field(default_factory=set)
    newcomers: list[Rest] = field(default_factory=list)

    def rest_of(self, number: int, rig: Rig) -> Rest:
        if number not in self.templates:
            return rig.rest
        template = self.templates[number]
        return instance_of(template, rig.proportions().of_parts(template.figure.parts))


def plan(rigs: list[Rig], before: Motion, motion: Motion) -> Plan:
    """Each rig goes on as the figure with which it shares the most parts."""
    found, rests = Plan(), rests_of(motion.figure, motion.orientations)[0]
    for number, rig in enumerate(rigs):
        names = set(rig.rest.figure.parts)
        best = max(rests, key=lambda rest: len(names & set(rest.figure.parts)), default=None)
        if best is None or not names & set(best.figure.parts):
            found.gone.add(number)
            continue
        rests.remove(best)
        if not best.figure.is_like(rig.template().figure):
            found.templates[number] = best
    # A figure that the user has deleted does not come back.
    found.newcomers = [rest for rest in rests if not set(rest.figure.parts) <= set(before.parts)]
    return found


def recast(rigs: list[Rig], before: Motion, motion: Motion) -> Plan:
    """For a score that has gained or lost staves at its end. Its last figure always stays."""
    numbers = [number_of(rig.rest.figure) for rig in rigs]
    gone = {n for n, own in enumerate(numbers) if own >= len(motion.dancers)}
    added = (motion.only(parts) for parts in motion.dancers[len(before.dancers) :])
    newcomers = [rest_of(each.figure, each.orientations) for each in added]
    return Plan({}, gone - {0}, newcomers)


def carry_out(
    plan: Plan, company: list[Source], rigs: list[Rig], layers: Layers
) -> tuple[list[Source], list[Notice]]:
    """Gives the newcomers, which have no keys yet."""
    notices, arrivals = [], [_newcomer(rest, company[0], rigs[0]) for rest in plan.newcomers]
    for number in plan.gone:
        company[number].release()
        message = f"{rigs[number].object.name!r} is no longer in the source, and is left as it was"
        notices.append(Notice(message, layers.recipe.path))
    for number, template in plan.templates.items():
        rig, rest = rigs[number], plan.rest_of(number, rigs[number])
        with altering(rig):
            count = len(rest.figure.parts)
            proportions = rig.proportions().of_parts(rest.figure.parts)
            facts = {"template": stored.rest_data(template), "proportions": vars(proportions)}
            sculpt = rig.setting("sculpt") if rest.figure.parts == rig.rest.figure.parts else None
            if rest.roles.missing:
                rig.store(hands=False, face=False)
            rig.store(**facts, growth=[1.0] * count, loose=[], sculpt=sculpt)
            build_bones([(replace(rig, rest=rest), np.zeros(count, dtype=bool))])
            dress(replace(rig, rest=rest), rig.setting("skin"))
    return arrivals, notices


def _newcomer(rest: Rest, model: Source, beside: Rig) -> Source:
    """Its object stands at the source's origin."""
    count, origin = len(rest.figure.parts), np.array(model.role.origin)
    with transaction(stand_in=beside.object):
        collection: Any = beside.object.users_collection[0]
        features = features_for(rest, beside.setting("hands"), beside.setting("face"))
        rig = new_rig(
            rest, beside.scale, collection, lift=0.0, loose=[], growth=[1.0] * count, **features
        )
        rig.object.location = np.array(beside.object.location) - space.points(origin, beside.scale)
        build_bones([(rig, np.zeros(count, dtype=bool))])
        dress(rig, beside.setting("skin"))
    source = Source(rig.object, compat.assign_new_action(rig.object, rest.figure.title))
    source.join(model.text, model.edits, Role(0, [0.0, 0.0, 0.0], ""))
    return source


def allow_for(rig: Rig, tracks: dict[int, Track]) -> None:
    """Gives the rig what it needs to grow, or to come apart, as these parts' tracks do."""
    figure, tree, leaves = rig.rest.figure, rig.rest.tree, rig.bones(SIZE_KEY)
    growth, loose = list(rig.setting("growth")), set(rig.setting("loose"))
    resized, parted, (grips, ends) = [], set(), joint_offsets(tree, figure.offsets)
    for part, track in tracks.items():
        joint, grip = tree.joint[part], grips[part]
        arm = ends[part] - grips[tree.parent[part]]
        if _strays(track.sizes, figure.semi_axes[part], 1e-4) or _strays(track.grips, grip, 1e-4):
            growth[part] = float(
                (np.abs(track.sizes) / (np.abs(figure.semi_axes[part]) + 1e-9)).max()
            )
            resized += [] if part in leaves else [part]
        elif joint >= 0 and _strays(
            track.arms, arm, 2 * np.abs(figure.semi_axes[tree.parent[part]]).max()
        ):
            parted.add(joint)
    if resized or parted - loose:
        with altering(rig):
            add_size_bones(rig, resized)
            rig.store(growth=growth, loose=sorted(loose | parted))
            dress(rig, rig.setting("skin"))


def _strays(values: Any, usual: Any, most: float) -> bool:
    return bool(np.abs((values[:1] if is_constant(values) else values) - usual).max() > most)
