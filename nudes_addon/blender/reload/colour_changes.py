"""Changes the materials of the parts whose looks a reload or an edit has changed, in place."""

from dataclasses import replace
from typing import NamedTuple

import bpy
import numpy as np

from ...motion.motion import Motion, Texture
from ...motion.tracks import Track, stacked
from ...notation.sources.edited_motion import Layers
from ...problems import Notice, listed
from ..face.face_meshes import face_of
from ..figures.alterations import altering, inspecting
from ..fingerprints import protect
from ..rig.rig import MATERIAL_KEY, Rig
from ..skins.materials.materials import blank_material, edits_lost_to_paint, is_ours, look_of, paint
from ..skins.meshes.material_slots import worn_materials
from ..skins.refit import refit


class _Look(NamedTuple):
    """How one part looks over time. Only the colours of its track matter here."""

    track: Track
    textures: list[Texture]

    def pictures(self) -> list[object]:
        """A picture is known by its digest, so it is the same one when its folder has moved."""
        return [(each.frame, each.pixel, each.digest or each.image) for each in self.textures]


class _LookChange(NamedTuple):
    before: _Look | None  # A part that is new, or that comes back, had no look.
    after: _Look

    @property
    def has_new_textures(self) -> bool:
        return self.before is None or self.before.pictures() != self.after.pictures()

    @property
    def is_visible(self) -> bool:
        if self.before is None or self.has_new_textures:
            return True
        return not _same_colours(self.before.track, self.after.track)


def _same_colours(first: Track, second: Track) -> bool:
    # A colour that never changes is one row that is broadcast, so it has no stride.
    if not (first.colours.strides[0] or second.colours.strides[0]):
        return bool((first.colours[0] == second.colours[0]).all())
    frames = np.union1d(first.frames, second.frames)
    return first is second or np.allclose(first.at(frames).colours, second.at(frames).colours)


def _looks_by_name(layers: Layers) -> dict[str, _Look]:
    names = [name for rest in layers.rests for name in rest.figure.parts]
    textures: dict[str, list[Texture]] = {}
    for texture in layers.source.textures:
        name = layers.source.parts[texture.part]
        textures.setdefault(name, []).append(texture._replace(part=0))
    if layers.edits and layers.edits.scene:
        for texture in layers.edits.scene.textures:
            textures.setdefault(names[texture.part], []).append(texture._replace(part=0))
    tracks = zip(names, layers.tracks, strict=True)
    return {name: _Look(track, textures.get(name, [])) for name, track in tracks}


def _look_changes(rig: Rig, old: Layers, new: Layers) -> dict[int, _LookChange]:
    """Return the change for each of the rig's parts that is to look different."""
    if rig.is_character:  # Its materials are the user's.
        return {}
    before = _looks_by_name(old)
    after = _looks_by_name(new)
    changes = {
        part: _LookChange(before.get(name), after[name])
        for part, name in enumerate(rig.rest.figure.parts)
        if name in after
    }
    return {part: change for part, change in changes.items() if change.is_visible}


def check_recolouring(rig: Rig, old: Layers, new: Layers, overwrite: bool) -> None:
    """Refuse to replace a colour or a texture that the user has set or keyed on our material.

    The rig may be given with the figure that it is about to become.
    """
    changes = _look_changes(rig, old, new)
    if not changes:
        return
    with inspecting(rig):
        present = Rig.of(rig.object) or rig
        worn = dict(zip(present.rest.figure.parts, worn_materials(present), strict=True))
        lost = []
        for part, change in changes.items():
            material = worn.get(rig.rest.figure.parts[part])
            if material and is_ours(material):
                as_written = _motion_of_looks(rig, [part], [change.before or change.after])
                lost += edits_lost_to_paint(material, as_written, 0, change.has_new_textures)
        protect(lost, overwrite)


def recolour(rig: Rig, old: Layers, new: Layers) -> list[Notice]:
    """Give the rig's parts their new looks.

    A material of the user's own is left on. One of ours keeps all else that the user gave it.
    """
    changes = _look_changes(rig, old, new)
    if not changes:
        return []
    notices: list[Notice] = []
    with altering(rig) as outfit:
        bones = rig.bones()
        worn: list[bpy.types.Material | None] = list(outfit.materials)
        parts = [part for part in changes if part in bones]
        ours = {part: changes[part] for part in parts if not worn[part] or is_ours(worn[part])}
        theirs = [rig.rest.figure.parts[part] for part in parts if part not in ours]
        if theirs:
            message = f"the material on {listed(theirs, 'and')} is your own, and is left"
            notices.append(Notice(message))
        if not ours:
            return notices
        _repaint(rig, worn, ours, notices)
        refit(rig, outfit)
    unused = [material for material in set(outfit.materials) if material and not material.users]
    bpy.data.batch_remove(unused)
    return notices


def _repaint(
    rig: Rig,
    worn: list[bpy.types.Material | None],
    changes: dict[int, _LookChange],
    notices: list[Notice],
) -> None:
    """Paint the changed parts. Those that share a material and a new look go on sharing one.

    `worn` is each part's material, and is kept up to date.
    """
    parts = list(changes)
    motion = _motion_of_looks(rig, parts, [change.after for change in changes.values()])
    groups: dict[object, list[int]] = {}
    for index, part in enumerate(parts):
        groups.setdefault((worn[part], look_of(motion, index)), []).append(part)

    bones = rig.bones()
    for group in groups.values():
        first = group[0]
        material = _unshared_material(rig, worn, group)
        needs_textures = not worn[first] or changes[first].has_new_textures
        paint(material, motion, parts.index(first), notices, needs_textures)
        for part in group:
            worn[part] = material
            bones[part][MATERIAL_KEY] = material


def _unshared_material(
    rig: Rig, worn: list[bpy.types.Material | None], parts: list[int]
) -> bpy.types.Material:
    """Return the material that these parts wear, or a copy if anything else wears it too."""
    material = worn[parts[0]]
    name = f"{rig.rest.figure.title} {rig.rest.figure.parts[parts[0]]}"
    if not material:
        blank: bpy.types.Material = blank_material(name)
        return blank
    own_objects = {*rig.skin_objects(), face_of(rig.object)}
    other_objects = (each for each in bpy.data.objects if each not in own_objects)
    other_materials = (slot.material for each in other_objects for slot in each.material_slots)
    if worn.count(material) == len(parts) and material not in other_materials:
        return material
    copy = material.copy()
    copy.name = name
    return copy


def _motion_of_looks(rig: Rig, parts: list[int], looks: list[_Look]) -> Motion:
    """Return a motion of these parts at rest, with nothing in it but their looks."""
    tracks = [look.track for look in looks]
    frames = np.unique(np.concatenate([track.frames for track in tracks]))
    rgba = stacked(tracks, frames).colours.swapaxes(0, 1)  # The shape is (frames, parts, 4).
    textures = tuple(
        texture._replace(part=index)
        for index, look in enumerate(looks)
        for texture in look.textures
    )
    return replace(
        Motion.of_rest(rig.rest).only(parts).held(frames),
        colours=rgba[..., :3].clip(0, 255),
        opacities=rgba[..., 3].clip(0, 1),
        textures=textures,
    )
