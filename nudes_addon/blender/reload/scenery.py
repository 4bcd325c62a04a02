"""Scenery that comes with a score's first figure, such as a barre in the same script."""

from pathlib import Path
from typing import Any

import bpy
import numpy as np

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
    """Hides the earlier scenery and builds the new, if they differ. `rig` is the source's own."""
    is_same_script = (old.cast[:1], old.texts) == (new.cast[:1], new.texts)
    if is_same_script or old.texts is None or not source.has_made_figure:
        return
    before, scenery = _scenery_of(old), _scenery_of(new)
    if _is_same(before, scenery):
        return
    for each in bpy.data.objects:
        if each.get(SCENERY_KEY) == source.edits and (earlier := Rig.of(each)):
            hide(earlier)
            del each[SCENERY_KEY]
    if scenery is None:
        return
    origin = np.array(rig.object.location) - space.points(np.array(source.role.origin), rig.scale)
    with transaction(stand_in=rig.object):
        built = build(scenery, rig.scale, origin, rig.setting("skin"), None)
    home: Any = rig.object.users_collection[0]
    for each in built.collection.objects:
        home.objects.link(each)
    bpy.data.collections.remove(built.collection)
    for each in built.armatures:
        each[SCENERY_KEY] = source.edits


def _scenery_of(recipe: Recipe) -> Motion | None:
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
    looks = ("centres", "orientations", "colours", "opacities")
    return first.figure.is_like(second.figure) and all(
        np.allclose(getattr(first, name), getattr(second, name)) for name in looks
    )
