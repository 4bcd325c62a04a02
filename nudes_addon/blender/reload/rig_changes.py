"""Changes to the rigs themselves, when a source's figures change or an edit needs more of them."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from mathutils import Matrix

from ...body.kinematics import joint_offsets
from ...body.rest import Rest
from ...geometry.arrays import Floats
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
from ..rig.rig import SIZE_KEY, Rig, new_rig, stage_frame
from ..skins.builder import dress
from ..sources.source import VIEW_KEY, Role, Source
from .cast_changes import CastPlan

# This is in units. A part whose size or whose joint's place on it changes by less has not grown.
_SIZE_TOLERANCE = 1e-4


def carry_out(
    plan: CastPlan, company: list[Source], rigs: list[Rig], layers: Layers
) -> tuple[list[Source], list[Notice]]:
    """Add, dismiss and rebuild rigs. Return the newcomers, which have no keys yet, and warnings."""
    newcomers = [_add_newcomer(rest, company[0], rigs[0]) for rest in plan.newcomers]
    notices = []
    for place in plan.gone:
        message = _dismiss(company[place], rigs[place])
        notices.append(Notice(message, layers.recipe.path))
    for place, template in (plan.relabelled | plan.templates).items():
        rig = rigs[place]
        if rig.object.name == rig.rest.figure.title:  # Any other name is the user's.
            rig.object.name = template.figure.title
    for place, template in plan.relabelled.items():
        rigs[place].store(template=stored.rest_data(template))
    for place, template in plan.templates.items():
        _rebuild(rigs[place], template, plan.rest_of(place, rigs[place]))
    return newcomers, notices


def _rebuild(rig: Rig, template: Rest, rest: Rest) -> None:
    """Build another figure's bones and skin on the same armature.

    `rest` is the `template` with the user's proportions.
    """
    parts = rest.figure.parts
    with altering(rig):
        proportions = rig.proportions().of_parts(parts)
        sculpt = rig.setting("sculpt") if parts == rig.rest.figure.parts else None
        if rest.roles.missing:
            rig.store(hands=False, face=False)
        rig.store(
            template=stored.rest_data(template),
            proportions=vars(proportions),
            growth=[1.0] * len(parts),
            loose=[],
            sculpt=sculpt,
        )
        rebuilt = replace(rig, rest=rest)
        _build_plain_bones(rebuilt)
        dress(rebuilt, rig.setting("skin"))


def _build_plain_bones(rig: Rig) -> None:
    """Build the rig's bones with none for growth. `allow_for` adds those that are needed."""
    is_resized = np.zeros(len(rig.rest.figure.parts), dtype=bool)
    build_bones([(rig, is_resized)])


def _dismiss(source: Source, rig: Rig) -> str:
    """Take a figure out of its company, and return what to tell the user.

    The figure is never deleted, as the user may have worked on it.
    """
    message = f"{rig.object.name!r} is no longer in the source, and is"
    was_made_by_import = source.has_made_figure
    source.release()
    if not was_made_by_import:
        return f"{message} left as it was"
    hide(rig)
    return f"{message} hidden; delete it if you have no use for it"


def hide(rig: Rig, is_hidden: bool = True) -> None:
    """Hide or show a figure with its skin and its floor track, in the viewport and in renders."""
    for each in filter(None, (rig.object, *rig.skin_objects(), track_of(rig.object))):
        each.hide_render = is_hidden
        with suppress(RuntimeError):  # It is in another view layer.
            each.hide_set(is_hidden)


def _add_newcomer(rest: Rest, model: Source, model_rig: Rig) -> Source:
    """Build a figure like the `model` member of the company, with its object at the origin."""
    with transaction(stand_in=model_rig.object):
        rig = new_rig(
            rest,
            model_rig.scale,
            model_rig.object.users_collection[0],
            lift=0.0,
            loose=[],
            growth=[1.0] * len(rest.figure.parts),
            **features_for(rest, model_rig.setting("hands"), model_rig.setting("face")),
        )
        # The source's origin has moved with the model's object, wherever the user has put that.
        model_place = space.points(np.array(model.role.origin), model_rig.scale)
        to_origin = Matrix.Translation((-model_place).tolist())
        rig.object.parent = model_rig.object.parent
        rig.object.matrix_parent_inverse = model_rig.object.matrix_parent_inverse
        stage = Matrix(stage_frame(model_rig.armature).tolist())
        rig.object.matrix_basis = model_rig.object.matrix_basis @ stage @ to_origin
        _build_plain_bones(rig)
        dress(rig, model_rig.setting("skin") or "SMOOTH")  # A character has no skin of ours.

    source = Source(rig.object, compat.assign_new_action(rig.object, rest.figure.title))
    source.join(model.text, model.edits, Role(member=0, origin=[0.0, 0.0, 0.0], shape=""))
    if model.has_made_figure:
        source.action[VIEW_KEY] = model.action[VIEW_KEY]
    return source


class _Needs(NamedTuple):
    """What a rig lacks in order to play some tracks."""

    resized: list[int]  # These parts need a bone for their size.
    growth: list[float]  # This is the largest factor by which each part grows.
    parted: set[int]  # These joints must be able to come undone.


def check_allowing(rig: Rig, tracks: dict[int, Track], overwrite: bool) -> None:
    """Refuse an `allow_for` that would lose the user's work on the skin."""
    if _needs(rig, tracks).parted:
        check_parting(rig, overwrite)


def allow_for(rig: Rig, tracks: dict[int, Track]) -> None:
    """Give the rig what it needs to grow, or to come apart, as these parts' tracks do."""
    needs = _needs(rig, tracks)
    if needs.resized or needs.parted:
        loose = sorted(needs.parted.union(rig.setting("loose")))
        change_joints(rig, needs.resized, needs.growth, loose)


def _needs(rig: Rig, tracks: dict[int, Track]) -> _Needs:
    figure = rig.rest.figure
    tree = rig.rest.tree
    size_bones = rig.bones(SIZE_KEY)
    if rig.is_character:
        # The user's own bones and meshes are never remade.
        return _Needs([], [], set())
    needs = _Needs([], list(rig.setting("growth")), set())
    # Each part's joint lies at these offsets from its own centre and from its parent's.
    own_offsets, parent_offsets = joint_offsets(tree, figure.offsets)
    for part, track in tracks.items():
        size = figure.semi_axes[part]
        has_grown = _strays(track.sizes, size, _SIZE_TOLERANCE)
        if has_grown or _strays(track.grips, own_offsets[part], _SIZE_TOLERANCE):
            needs.growth[part] = float((np.abs(track.sizes) / (np.abs(size) + 1e-9)).max())
            if part not in size_bones:
                needs.resized.append(part)
        elif tree.joint[part] >= 0:
            parent = tree.parent[part]
            joint_at_rest = parent_offsets[part] - own_offsets[parent]
            parent_length = 2 * np.abs(figure.semi_axes[parent]).max()
            if _strays(track.arms, joint_at_rest, parent_length):
                needs.parted.add(tree.joint[part])
    needs.parted.difference_update(rig.setting("loose"))
    return needs


def _strays(samples: Floats, usual: Floats, tolerance: float) -> bool:
    """Return whether any of the (samples, 3) vectors is too far from the usual one on any axis."""
    if is_constant(samples):
        samples = samples[:1]
    return bool(np.abs(samples - usual).max() > tolerance)
