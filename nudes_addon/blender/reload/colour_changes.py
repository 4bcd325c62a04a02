"""Changes the materials of the parts whose looks a reload or an edit has changed, in place."""

from dataclasses import replace
from typing import Any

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
from ..skins.materials.materials import blank_material, in_the_way, is_ours, look_of, paint
from ..skins.meshes.material_slots import worn_materials
from ..skins.refit import refit

_Look = tuple[Track, list[Texture]]


def _looks(layers: Layers) -> dict[str, _Look]:
    """By the part's name."""
    names = [name for rest in layers.rests for name in rest.figure.parts]
    textures: dict[str, list[Texture]] = {}
    for texture in layers.source.textures:
        textures.setdefault(layers.source.parts[texture.part], []).append(texture._replace(part=0))
    for texture in layers.edits.scene.textures if layers.edits and layers.edits.scene else ():
        textures.setdefault(names[texture.part], []).append(texture._replace(part=0))
    pairs = zip(names, layers.tracks, strict=True)
    return {name: (track, textures.get(name, [])) for name, track in pairs}


def _alike(first: _Look | None, second: _Look) -> bool:
    if first is None or _has_new_textures(first, second):
        return False
    a, b = first[0], second[0]
    if not (a.colours.strides[0] or b.colours.strides[0]):
        return bool((a.colours[0] == b.colours[0]).all())
    frames = np.union1d(a.frames, b.frames)
    return a is b or np.allclose(a.at(frames).colours, b.at(frames).colours)


def _changes(rig: Rig, old: Layers, new: Layers) -> dict[int, tuple[_Look | None, _Look]]:
    """By part, the look that it had and the other one that it is to have."""
    before, after = _looks(old), _looks(new)
    return {
        part: (before.get(name), after[name])
        for part, name in enumerate(rig.rest.figure.parts)
        if name in after and not _alike(before.get(name), after[name])
    }


def _has_new_textures(before: _Look | None, after: _Look) -> bool:
    """A picture is known by its digest, so it is the same one when its folder has moved."""

    def pictures(look: _Look) -> list[object]:
        return [(each.frame, each.pixel, each.digest or each.image) for each in look[1]]

    return before is None or pictures(before) != pictures(after)


def check_recolouring(rig: Rig, old: Layers, new: Layers, overwrite: bool) -> None:
    """Refuses to replace a colour or a texture that the user has set or keyed on our material.

    The rig may be given with the figure that it is about to become.
    """
    if not (changes := _changes(rig, old, new)):
        return
    with inspecting(rig):
        present, lost = Rig.of(rig.object) or rig, []
        worn = dict(zip(present.rest.figure.parts, worn_materials(present), strict=True))
        for part, (before, after) in changes.items():
            material = worn.get(rig.rest.figure.parts[part])
            if material and is_ours(material):
                look = _painted(rig, [part], [before or after])  # One who comes back had none.
                lost += in_the_way(material, look, 0, _has_new_textures(before, after))
        protect(lost, overwrite)


def recolour(rig: Rig, old: Layers, new: Layers) -> list[Notice]:
    """A material of the user's own is left on. One of ours keeps all else that they gave it."""
    if not (changes := _changes(rig, old, new)):
        return []
    notices: list[Notice] = []
    with altering(rig) as outfit:
        names, bones, worn = rig.rest.figure.parts, rig.bones(), list(outfit.materials)
        parts = [part for part in changes if part in bones]
        free = [part for part in parts if not worn[part] or is_ours(worn[part])]
        if own := [names[part] for part in parts if part not in free]:
            notices.append(Notice(f"the material on {listed(own, 'and')} is your own, and is left"))
        if not free:
            return notices
        motion = _painted(rig, free, [changes[part][1] for part in free])
        groups: dict[object, list[int]] = {}
        for number, part in enumerate(free):
            groups.setdefault((worn[part], look_of(motion, number)), []).append(part)
        for group in groups.values():
            material = _material_of_their_own(rig, worn, group)
            is_wrapped = not worn[group[0]] or _has_new_textures(*changes[group[0]])
            paint(material, motion, free.index(group[0]), notices, is_wrapped)
            for part in group:
                worn[part] = bones[part][MATERIAL_KEY] = material
        refit(rig, outfit)
    bpy.data.batch_remove([each for each in set(outfit.materials) if each and not each.users])
    return notices


def _material_of_their_own(rig: Rig, worn: list[Any], parts: list[int]) -> Any:
    """The one that these parts wear, or a copy of it if anything else wears it too."""
    material = worn[parts[0]]
    name = f"{rig.rest.figure.title} {rig.rest.figure.parts[parts[0]]}"
    if not material:
        return blank_material(name)
    ours = {*rig.skin_objects(), face_of(rig.object)}
    slots = (slot for each in bpy.data.objects if each not in ours for slot in each.material_slots)
    if worn.count(material) == len(parts) and all(slot.material != material for slot in slots):
        return material
    copy = material.copy()
    copy.name = name
    return copy


def _painted(rig: Rig, parts: list[int], looks: list[_Look]) -> Motion:
    """A motion of these parts, with nothing in it but their looks."""
    frames = np.unique(np.concatenate([track.frames for track, _ in looks]))
    colours = stacked([track for track, _ in looks], frames).colours.swapaxes(0, 1)
    return replace(
        Motion.of_rest(rig.rest).only(parts).held(frames),
        colours=colours[..., :3].clip(0, 255),
        opacities=colours[..., 3].clip(0, 1),
        textures=tuple(t._replace(part=n) for n, (_, own) in enumerate(looks) for t in own),
    )
