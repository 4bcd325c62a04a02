"""What the selection means to the add-on. Panels show, and operators act, by these answers.

A *figure* is an armature that the add-on built or has measured. A *character* is anything with a
face or a skeleton, whoever made it.
"""

from itertools import chain

from bpy.types import Context, Object

from ..api.arguments import rig_of
from ..blender.characters.body_bones import is_humanoid
from ..blender.characters.link import leader_of
from ..blender.face.face_meshes import owner_of
from ..blender.face.whole_face import has_face
from ..blender.rig.rig import PART_KEY, Rig, armature_of
from ..blender.rig.skeletons import armature_behind
from ..blender.sources.source import EDITS_KEY, TEXT_KEY, Source, every_source
from ..blender.typed import armature_data, required
from .context import scene_of, view_layer_of


def selected_objects(context: Context) -> list[Object]:
    # Until the view layer is updated, an object that has been deleted is listed as None.
    return [each for each in view_layer_of(context).objects.selected if each]


def _active_first(context: Context) -> list[Object]:
    """Returns the selected objects, led by the active one if that is selected."""
    active = view_layer_of(context).objects.active
    candidates = [active, *selected_objects(context)]
    return [each for each in candidates if each and each.select_get()]


def selected_figure(context: Context) -> Object | None:
    """Returns the armature of the figure whose armature, skin or handle is selected.

    A retargeted character stands for the figure that it follows.
    """
    selected = _active_first(context)
    armatures = filter(None, map(armature_behind, selected))
    figures = map(armature_of, chain(selected, map(leader_of, armatures)))
    return next(filter(None, figures), None)


def selected_own_character(context: Context) -> Object | None:
    """Returns the selected humanoid armature of the user's own, whether it has danced or not."""
    for armature in filter(None, map(armature_behind, _active_first(context))):
        rig = Rig.of(armature)
        if rig.is_character if rig else is_humanoid(armature):
            return armature
    return None


def selected_figures(context: Context) -> list[Object]:
    """Returns the armature of each selected figure once."""
    figures = (armature_of(each) for each in selected_objects(context))
    return list(dict.fromkeys(filter(None, figures)))


def polled_figure(context: Context) -> Object:
    """Returns the selected figure, for an operator or a panel whose `poll` has found one."""
    return required(selected_figure(context))


def polled_rig(context: Context) -> Rig:
    return rig_of(polled_figure(context))


def is_human(figure: Object) -> bool:
    """Tells whether a figure has a part for every humanoid role."""
    return not rig_of(figure).rest.roles.missing


def active_part(figure: Object) -> str:
    """Returns the name of the part that the active bone turns, or "" if there is none."""
    bone = armature_data(figure).bones.active
    return str(bone.get(PART_KEY, "")) if bone else ""


def selected_source(context: Context) -> Source | None:
    """Returns the script or score that the selected figure dances."""
    figure = selected_figure(context)
    return Source.of(figure) if figure else None


def source_in_context(context: Context) -> Source | None:
    """Returns the source whose text a Text Editor shows, or elsewhere the selected figure's."""
    text = getattr(context.space_data, "text", None)
    if not text:
        return selected_source(context)
    for source in every_source():
        if text in (source.action.get(TEXT_KEY), source.action.get(EDITS_KEY)):
            return source
    return None


def selected_with_figure(context: Context, *object_types: str) -> str:
    """Returns the name of another selected object of one of these types, or ""."""
    figure = selected_figure(context)
    for each in selected_objects(context):
        belongs_to_figure = figure in (each, each.parent)
        if each.type in object_types and not belongs_to_figure:
            return each.name
    return ""


def selected_character(context: Context) -> Object | None:
    """Returns the selected figure, or the selected character that has a face."""
    owners: list[Object] = [owner_of(each) for each in _active_first(context)]
    return next((each for each in owners if armature_of(each) or has_face(each)), None)


def polled_character(context: Context) -> Object:
    return required(selected_character(context))


def active_armature(context: Context) -> Object | None:
    active = view_layer_of(context).objects.active
    return active if active and active.type == "ARMATURE" else None


def retarget_pair(context: Context) -> tuple[Object, Object] | None:
    """Returns the armature that moves and the one that is to follow it, if two are selected.

    The active one follows, but a dancer and a skinned character may be selected in either order.
    """
    active = active_armature(context)
    armatures = [each for each in selected_objects(context) if each.type == "ARMATURE"]
    others = [each for each in armatures if each != active]
    if active is None or len(others) != 1:
        return None
    (other,) = others
    active_is_dancer = armature_of(active) and Source.of(active)
    if active_is_dancer and not armature_of(other) and _has_mesh(context, other):
        return active, other
    return other, active


def _has_mesh(context: Context, armature: Object) -> bool:
    meshes = (each for each in scene_of(context).objects if each.type == "MESH")
    return any(armature in (mesh.find_armature(), mesh.parent) for mesh in meshes)


def mapped_armature(context: Context) -> Object:
    """Returns the armature whose bone map is shown, once `poll` has found an active one."""
    pair = retarget_pair(context)
    return pair[1] if pair else required(active_armature(context))
