"""The collision fix that an import asks for, which is made again whenever the dance changes.

It is worked out on temporary copies of the armatures, which stand where the source puts them and
play none of the user's own layers. So it comes out as in a fresh import, wherever the user has
moved the figures to, and it never works against their keys.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import bpy
import numpy as np
from mathutils import Matrix

from ...analysis.collisions.rules import DEPTH, Search
from ...problems import Notice, NudesError
from .. import space, stored
from ..animation import nla_stack
from ..context import view_layer
from ..figures.scene_builder import SCENERY_KEY
from ..reload import fix_layers
from ..reload.company import member_rig
from ..rig.rig import Rig
from ..sources.source import Source, actions_of
from ..typed import current_scene, pose_bones, required
from .check import Check

Placement = tuple[Rig, Matrix]  # This is a rig, with its object's matrix in the source's space.


def refresh_fix(armature: bpy.types.Object) -> list[Notice]:
    """Make the import's fix again, if the figure's source has one and the dance has changed."""
    source = Source.of(armature)
    members = fix_layers.members_to_fix(source.company()) if source else []
    if not fix_layers.is_fix_stale(members):
        return []
    path = members[0].state.recipe.path
    try:
        return make_fix(members, path)
    except NudesError as error:
        return [Notice(f"collisions are not fixed again: {error.message}", path)]


def make_fix(members: list[Source], path: str) -> list[Notice]:
    """Fix the collisions of these members of a company, in place of any earlier import's fix.

    Return a warning for each collision that is left, which names `path` as its file.
    """
    placements = _placements(members)
    rigs = [rig for rig, _ in placements]
    for rig in rigs:
        nla_stack.check_can_add_layer(rig.object)

    with ExitStack() as stack:
        copies = [stack.enter_context(_placed_copy(*placement)) for placement in placements]
        search = Search(DEPTH * rigs[0].scale)
        check = Check.of(copies, [], _frame_range(members, copies), search, skins=False)
        made = check.fix()
        notices = [collision.notice(path) for collision in check.collisions()]
        fixes = [[each for each in actions_of(copy.object) if each in made] for copy in copies]

    for rig, actions in zip(rigs, fixes, strict=True):
        fix_layers.remove_fix(rig.object)
        for action in actions:
            action.name = f"{rig.object.name} collision fix"
            fix_layers.add_fix(rig.object, action)
    fix_layers.record_fix(members)
    return notices


def _placements(members: list[Source]) -> list[Placement]:
    """Return where the members stand, and then the scenery that came with them."""
    placements: list[Placement] = []
    for member in members:
        rig = member_rig(member)
        origin = space.points(np.array(member.role.origin), rig.scale)
        placements.append((rig, Matrix.Translation(origin.tolist())))

    # Scenery has no place in the source, so it keeps its place beside the first member.
    view_layer().update()
    lead, lead_matrix = placements[0]
    world_to_source = lead_matrix @ lead.object.matrix_world.inverted_safe()
    for each in bpy.data.objects:
        if each.get(SCENERY_KEY) == members[0].edits and (scenery := Rig.of(each)):
            placements.append((scenery, world_to_source @ each.matrix_world))
    return placements


@contextmanager
def _placed_copy(rig: Rig, matrix: Matrix) -> Iterator[Rig]:
    """Yield a temporary copy of the rig in the scene, with that matrix and with no constraints."""
    with nla_stack.without(rig.object, fix_layers.ignored_layers(rig.object)) as copy:
        copy.parent = None
        copy.matrix_basis = matrix
        copy.hide_viewport = False
        copy.constraints.clear()
        for bone in pose_bones(copy):
            for constraint in list(bone.constraints):
                bone.constraints.remove(constraint)
        required(current_scene().collection).objects.link(copy)
        yield replace(rig, object=copy)


def _frame_range(members: list[Source], copies: list[Rig]) -> tuple[float, float]:
    """Return the first and the last frame of the source and of the layers that the copies play."""
    spans = [stored.load(member.action)["frames"] for member in members]
    for copy in copies:
        for layer in nla_stack.layers_of(copy.object):
            if nla_stack.curves_in(layer.action):
                spans.append(nla_stack.span_of(layer))
    return float(np.min(spans)), float(np.max(spans))
