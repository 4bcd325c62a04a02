"""Replaces the scenery that comes with a score's first figure, such as a chair in its script."""

from pathlib import Path

import bpy
import numpy as np
from bpy.types import Object, Text

from ...geometry.arrays import Floats
from ...motion.barre import is_barre
from ...motion.motion import Motion
from ...notation.sources.recipe import Recipe
from ...notation.stage.figures import read_figure_in
from ...problems import NudesError
from .. import space
from ..context import transaction
from ..figures.scene_builder import SCENERY_KEY, build
from ..rig.rig import Rig
from ..sources.source import Source
from .rig_changes import hide


def change_scenery(source: Source, rig: Rig, old: Recipe, new: Recipe) -> None:
    """Hide the old scenery and build the new, if they differ. `rig` is the source's own."""
    is_same_script = old.cast[:1] == new.cast[:1] and old.texts == new.texts
    if is_same_script or old.texts is None or not source.has_made_figure:
        return
    before = _scenery_of(old)
    after = _scenery_of(new)
    if _is_same(before, after):
        return
    _hide_scenery(source)
    if after is not None:
        build_scenery(after, source.edits, rig, np.array(source.role.origin))


def _hide_scenery(source: Source) -> None:
    for each in bpy.data.objects:
        scenery = Rig.of(each) if each.get(SCENERY_KEY) == source.edits else None
        if scenery and not is_barre(scenery.rest.figure):
            hide(scenery)
            del each[SCENERY_KEY]


def build_scenery(scenery: Motion, edits: Text, rig: Rig, origin: Floats) -> list[Object]:
    """Build it in the rig's collection, as part of the source that has these edits.

    The rig's object stands for the point `origin` of the source. Return the new armatures.
    """
    location = np.array(rig.object.location) - space.points(origin, rig.scale)
    with transaction(stand_in=rig.object):
        built = build(scenery, rig.scale, location, rig.setting("skin"), None)
    collection = rig.object.users_collection[0]
    for each in built.collection.objects:
        collection.objects.link(each)
    bpy.data.collections.remove(built.collection)
    for armature in built.armatures:
        armature[SCENERY_KEY] = edits
    return built.armatures


def _scenery_of(recipe: Recipe) -> Motion | None:
    """Return whatever else is in the script of the first dancer's figure."""
    if not (recipe.cast and Path(recipe.cast[0].figure).suffix):  # No built-in figure has any.
        return None
    try:
        cast = read_figure_in(recipe.folder(as_held=True), recipe.cast[0].figure)
    except NudesError:  # The dancer was made from it long ago, and needs it no more.
        return None
    parts = [part for part in range(len(cast.scene.parts)) if part not in cast.group]
    return cast.scene.only(parts) if parts else None


def _is_same(first: Motion | None, second: Motion | None) -> bool:
    if first is None or second is None:
        return first is second
    if not first.figure.is_like(second.figure):
        return False
    arrays = ("centres", "orientations", "colours", "opacities")
    return all(np.allclose(getattr(first, name), getattr(second, name)) for name in arrays)
