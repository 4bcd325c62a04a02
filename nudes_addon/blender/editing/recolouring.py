"""Gives new materials to the parts whose looks a reload or an edit has changed."""

from dataclasses import replace
from typing import Any

import bpy
import numpy as np

from ...motion.motion import Motion, Texture
from ...motion.tracks import Track, stacked
from ...notation.layers import Layers
from ...problems import Notice, listed
from ..altering import altering
from ..dressing.materials import OURS_KEY, part_materials
from ..dressing.skins import dress
from ..rig import MATERIAL_KEY, Rig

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
    if first is None or first[1] != second[1]:
        return False
    a, b = first[0], second[0]
    if not (a.colours.strides[0] or b.colours.strides[0]):
        return bool((a.colours[0] == b.colours[0]).all())
    frames = np.union1d(a.frames, b.frames)
    return a is b or np.allclose(a.at(frames).colours, b.at(frames).colours)


def recolour(rig: Rig, old: Layers, new: Layers) -> list[Notice]:
    """A material of the user's own is left on."""
    names, before, after = rig.rest.figure.parts, _looks(old), _looks(new)
    parts = [part for part, name in enumerate(names) if not _alike(before.get(name), after[name])]
    if not parts:
        return []
    notices: list[Notice] = []
    with altering(rig):
        bones = rig.bones()
        worn: dict[int, Any] = {p: bones[p].get(MATERIAL_KEY) for p in parts if p in bones}
        free = [part for part, material in worn.items() if not material or OURS_KEY in material]
        if own := [names[part] for part in worn if part not in free]:
            notices.append(Notice(f"the material on {listed(own, 'and')} is your own, and is left"))
        looks = [after[names[part]] for part in free]
        if free:
            made = part_materials(_painted(rig, free, looks), notices)
            for part, material in zip(free, made, strict=True):
                bones[part][MATERIAL_KEY] = material
            dress(rig, rig.setting("skin"))
    bpy.data.batch_remove([each for each in set(worn.values()) if each and not each.users])
    return notices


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
