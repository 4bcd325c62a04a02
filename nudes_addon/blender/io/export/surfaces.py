"""The objects that are seen in a file, what moves them, and copies of their meshes."""

from collections.abc import Iterable, Sequence

import bpy
import numpy as np
from bpy.types import ArmatureModifier, Key, Mesh, Object

from ....problems import NudesError, UsageError
from ...rig.skeletons import armature_behind
from ...typed import armature_data, current_scene, mesh_data, pose_bones

_SURFACE_TYPES = ("MESH", "CURVE", "SURFACE", "FONT")


def surfaces_among(objects: Iterable[Object]) -> list[Object]:
    """Return those that are seen, leaving out what is hidden and the shapes of bones."""
    armatures = (each for each in current_scene().objects if each.pose)
    widgets = {bone.custom_shape for each in armatures for bone in pose_bones(each)}
    seen = [
        each
        for each in objects
        if each.visible_get() and not each.hide_render and each not in widgets
    ]
    for each in seen:
        if each.type == "META":
            owner = (each.parent or each).name
            raise NudesError(f"live metaballs cannot be exported; give {owner!r} the Smooth skin")
    return [each for each in seen if each.type in _SURFACE_TYPES and _evaluated_has_faces(each)]


def armatures_of(chosen: Iterable[Object]) -> list[Object]:
    """Return the armatures that these objects are or belong to, and refuse a choice with none."""
    found: list[Object] = []
    for each in chosen:
        if not isinstance(each, Object) or each not in current_scene().objects.values():
            raise UsageError(f"{getattr(each, 'name', each)!r} is not an object of this scene")
        found += filter(None, [armature_behind(each)])
    for armature in found:
        if not armature_data(armature).bones:
            raise UsageError(f"{armature.name!r} has no bones")
    if not found:
        raise UsageError("choose a figure or a character to export: its armature or its skin")
    return list(dict.fromkeys(found))


def belongings_of(armatures: Sequence[Object]) -> list[Object]:
    """Return the scene's objects that these armatures deform, carry or take hold of."""

    def belongs(each: Object) -> bool:
        targets = (getattr(constraint, "target", None) for constraint in each.constraints)
        movers = (deformer_of(each), each.parent, *targets)
        return any(mover in armatures for mover in movers) or bool(
            each.parent and belongs(each.parent)
        )

    return [each for each in current_scene().objects if belongs(each)]


def deformer_of(surface: Object) -> Object | None:
    """Return the armature that bends a mesh by its weights."""
    if surface.type != "MESH":
        return None
    for modifier in surface.modifiers:
        if isinstance(modifier, ArmatureModifier) and modifier.object and modifier.show_viewport:
            return modifier.object
    return surface.parent if surface.parent_type == "ARMATURE" else None


def carrier_of(child: Object) -> tuple[Object, str] | None:
    """Return the armature and the bone that an object, or one above it, is parented to."""
    parent = child.parent
    if parent is None:
        return None
    if child.parent_type == "BONE" and parent.pose and child.parent_bone in pose_bones(parent):
        return parent, child.parent_bone
    return carrier_of(parent)


def shape_keys_of(surface: Object) -> Key | None:
    return mesh_data(surface).shape_keys if surface.type == "MESH" else None


def weighted_groups(skin: Object) -> set[str]:
    """Return the vertex groups that have any weight, as a Mirror modifier may fill some."""
    mesh = mesh_data(skin.evaluated_get(bpy.context.evaluated_depsgraph_get()))
    used = {each.group for vertex in mesh.vertices for each in vertex.groups if each.weight}
    return {group.name for group in skin.vertex_groups if group.index in used}


def _evaluated_has_faces(surface: Object) -> bool:
    evaluated = surface.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh = evaluated.to_mesh()
    has_faces = bool(mesh and len(mesh.polygons))
    evaluated.to_mesh_clear()
    return has_faces


def plain_copy(source: Object, name: str) -> Object:
    """Return a new object in the current scene, whose own mesh is the source's before it is bent.

    Its other modifiers are applied, to every shape key too. Nothing animates the copy.
    """
    has_modifiers = any(m.type != "ARMATURE" and m.show_viewport for m in source.modifiers)
    if source.type == "MESH" and not has_modifiers:
        copy = _linked(name, _unanimated(mesh_data(source)))
    else:
        copy = _with_modifiers_applied(source, name)
    mesh = mesh_data(copy)
    for number, slot in enumerate(source.material_slots):
        if slot.link == "OBJECT":
            mesh.materials[number] = slot.material
    return copy


def _linked(name: str, mesh: Mesh) -> Object:
    holder = bpy.data.objects.new(name, mesh)
    current_scene().collection.objects.link(holder)
    return holder


def _unanimated(mesh: Mesh) -> Mesh:
    copy = mesh.copy()
    copy.animation_data_clear()
    if copy.shape_keys:
        copy.shape_keys.animation_data_clear()
    return copy


def _with_modifiers_applied(source: Object, name: str) -> Object:
    unbent = source.copy()
    unbent.animation_data_clear()
    if unbent.parent_type == "ARMATURE":
        unbent.parent_type = "OBJECT"
    for modifier in [each for each in unbent.modifiers if each.type == "ARMATURE"]:
        unbent.modifiers.remove(modifier)
    if source.type == "MESH":
        unbent.data = _unanimated(mesh_data(source))
    current_scene().collection.objects.link(unbent)
    unbent.show_only_shape_key = True
    copy = _linked(name, _evaluated_shape(unbent, 0))
    keys = shape_keys_of(source)
    for number, block in enumerate(keys.key_blocks if keys else ()):
        shape = _evaluated_shape(unbent, number)
        if len(shape.vertices) != len(mesh_data(copy).vertices):
            raise NudesError(
                f"the modifiers of {source.name!r} give the shape key {block.name!r} a different "
                "number of vertices; apply them or turn them off"
            )
        points = np.empty(3 * len(shape.vertices), "f")
        shape.vertices.foreach_get("co", points)
        added = copy.shape_key_add(name=block.name, from_mix=False)
        added.data.foreach_set("co", points)
        added.mute = block.mute
        bpy.data.meshes.remove(shape)
    bpy.data.objects.remove(unbent)
    return copy


def _evaluated_shape(unbent: Object, key: int) -> Mesh:
    unbent.active_shape_key_index = key
    graph = bpy.context.evaluated_depsgraph_get()
    evaluated = unbent.evaluated_get(graph)
    return bpy.data.meshes.new_from_object(
        evaluated, preserve_all_data_layers=True, depsgraph=graph
    )
