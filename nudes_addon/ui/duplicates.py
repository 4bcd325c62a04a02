"""Keeps a duplicated figure's metaballs from melting into the original's."""

from typing import Any

import bpy

from ..blender.skins.metaballs import separate_families


@bpy.app.handlers.persistent  # type: ignore[untyped-decorator]
def keep_apart(scene: Any, depsgraph: Any) -> None:
    # Duplicating adds to a collection, which moving and posing do not.
    if depsgraph.id_type_updated("META") and any(
        depsgraph.id_type_updated(kind) for kind in ("COLLECTION", "SCENE")
    ):
        separate_families(scene.objects)
