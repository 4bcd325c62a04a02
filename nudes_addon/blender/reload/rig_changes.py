"""Changes to the rigs themselves, when a script's figures change or an edit needs more of them."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from mathutils import Matrix

from ...body.kinematics import joint_offsets
from ...body.rest import Rest
from ...motion.motion import is_constant
from ...motion.tracks import Track
from ...notation.sources.edited_motion import Layers
from ...problems import Notice
from .. import compat, space, stored
from ..context import transaction
from ..figures.alterations import altering, change_joints, check_parting
from ..figures.imported_tracks import track_of
from ..figures.scene_builder import features_for
from ..rig.bones import build_bones
from ..rig.rig import SIZE_KEY, Rig, new_rig
from ..skins.builder import dress
from ..sources.source import VIEW_KEY, Role, Source
from .cast_changes import Plan


def carry_out(
    plan: Plan, company: list[Source], rigs: list[Rig], layers: Layers
) -> tuple[list[Source], list[Notice]]:
    """Gives the newcomers, which have no keys yet."""
    notices, arrivals = [], [_newcomer(rest, company[0], rigs[0]) for rest in plan.newcomers]
    for number in plan.gone:
        notices.append(Notice(_dismiss(company[number], rigs[number]), layers.recipe.path))
    for number, template in (plan.relabelled | plan.templates).items():
        rig = rigs[number]
        if rig.object.name == rig.rest.figure.title:  # Any other name is the user's.
            rig.object.name = template.figure.title
    for number, template in plan.relabelled.items():
        rigs[number].store(template=stored.rest_data(template))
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


def _dismiss(source: Source, rig: Rig) -> str:
    """Gives what to tell. The figure is never deleted, as the user may have worked on it."""
    message = f"{rig.object.name!r} is no longer in the source, and is"
    is_hidden = source.has_made_figure
    source.release()
    if not is_hidden:
        return f"{message} left as it was"
    hide(rig)
    return f"{message} hidden; delete it if you have no use for it"


def hide(rig: Rig, is_hidden: bool = True) -> None:
    for each in filter(None, (rig.object, *rig.skin_objects(), track_of(rig.object))):
        each.hide_render = is_hidden
        with suppress(RuntimeError):  # It is in another view layer.
            each.hide_set(is_hidden)


def _newcomer(rest: Rest, model: Source, beside: Rig) -> Source:
    """Its object stands at the source's origin."""
    count, origin = len(rest.figure.parts), np.array(model.role.origin)
    with transaction(stand_in=beside.object):
        collection: Any = beside.object.users_collection[0]
        features = features_for(rest, beside.setting("hands"), beside.setting("face"))
        rig = new_rig(
            rest, beside.scale, collection, lift=0.0, loose=[], growth=[1.0] * count, **features
        )
        to_origin = Matrix.Translation((-space.points(origin, beside.scale)).tolist())
        rig.object.parent = beside.object.parent
        rig.object.matrix_parent_inverse = beside.object.matrix_parent_inverse
        rig.object.matrix_basis = beside.object.matrix_basis @ to_origin
        build_bones([(rig, np.zeros(count, dtype=bool))])
        dress(rig, beside.setting("skin"))
    source = Source(rig.object, compat.assign_new_action(rig.object, rest.figure.title))
    source.join(model.text, model.edits, Role(0, [0.0, 0.0, 0.0], ""))
    if model.has_made_figure:
        source.action[VIEW_KEY] = model.action[VIEW_KEY]
    return source


class _Needs(NamedTuple):
    """What a rig lacks in order to play some tracks."""

    resized: list[int]  # parts that need a bone for their size
    growth: list[float]  # by part, the most that it grows
    parted: set[int]  # joints that must be able to come undone


def check_allowing(rig: Rig, tracks: dict[int, Track], overwrite: bool) -> None:
    """Refuses an `allow_for` that would lose the user's work on the skin."""
    if _needs(rig, tracks).parted:
        check_parting(rig, overwrite)


def allow_for(rig: Rig, tracks: dict[int, Track]) -> None:
    """Gives the rig what it needs to grow, or to come apart, as these parts' tracks do."""
    resized, growth, parted = _needs(rig, tracks)
    if resized or parted:
        change_joints(rig, resized, growth, sorted(parted.union(rig.setting("loose"))))


def _needs(rig: Rig, tracks: dict[int, Track]) -> _Needs:
    figure, tree, leaves = rig.rest.figure, rig.rest.tree, rig.bones(SIZE_KEY)
    needs = _Needs([], list(rig.setting("growth")), set())
    grips, ends = joint_offsets(tree, figure.offsets)
    for part, track in tracks.items():
        joint, parent, size = tree.joint[part], tree.parent[part], figure.semi_axes[part]
        parent_length = 2 * np.abs(figure.semi_axes[parent]).max()
        if _strays(track.sizes, size, 1e-4) or _strays(track.grips, grips[part], 1e-4):
            needs.growth[part] = float((np.abs(track.sizes) / (np.abs(size) + 1e-9)).max())
            if part not in leaves:
                needs.resized.append(part)
        elif joint >= 0 and _strays(track.arms, ends[part] - grips[parent], parent_length):
            needs.parted.add(joint)
    needs.parted.difference_update(rig.setting("loose"))
    return needs


def _strays(values: Any, usual: Any, most: float) -> bool:
    return bool(np.abs((values[:1] if is_constant(values) else values) - usual).max() > most)
