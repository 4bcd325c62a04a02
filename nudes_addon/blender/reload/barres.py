"""Keeps a score's barres in the scene as its text has them.

One that is no longer wanted is hidden, with whatever the user has done to it, and is shown again
when the score next calls for one of its shape.
"""

import bpy
import numpy as np
from bpy.types import Text
from mathutils import Matrix

from ...body.rest import Rest, rest_of
from ...geometry.arrays import Floats
from ...motion.barre import barres_in, is_barre
from ...motion.motion import Motion
from .. import space
from ..figures.scene_builder import SCENERY_KEY, standing_place
from ..rig.rig import Rig, stage_frame
from .rig_changes import hide
from .scenery import build_scenery


def change_barres(edits: Text, rig: Rig, origin: Floats, old: Motion | None, new: Motion) -> None:
    """Show the barres of the `new` motion in place of the `old` one's.

    `edits` is the source's Text. `rig` is one of its dancers, whose object stands for the point
    `origin` of the motion. While the barres are the same, any that the user has moved or deleted
    stay so.
    """
    wanted = barres_in(new)
    before = barres_in(old) if old else []
    if not (wanted or before):
        return
    spare = _barre_rigs(edits)
    rests = [rest_of(barre.figure, barre.orientations) for barre in wanted]
    # A dancer whose proportions have changed has another barre in both motions.
    are_made = not spare or all(_find(rest, spare) for rest in rests)
    if are_made and _are_in_same_places(before, wanted):
        return

    for barre, rest in zip(wanted, rests, strict=True):
        found = _find(rest, spare)
        if found:
            spare.remove(found)
            hide(found, is_hidden=False)
        armature = found.object if found else build_scenery(barre, edits, rig, origin)[0]
        from_dancer = space.points(standing_place(rest, barre) - origin, rig.scale)
        frame = Matrix(stage_frame(rig.armature).tolist())
        armature.matrix_world = (
            rig.object.matrix_world @ frame @ Matrix.Translation(from_dancer.tolist())
        )
    for unused in spare:
        hide(unused)


def _barre_rigs(edits: Text) -> list[Rig]:
    """Return a source's barres, whether or not they are shown."""
    rigs = (Rig.of(each) for each in bpy.data.objects if each.get(SCENERY_KEY) == edits)
    return [rig for rig in rigs if rig and is_barre(rig.rest.figure)]


def _find(rest: Rest, rigs: list[Rig]) -> Rig | None:
    """Return a rig that has this shape, and runs the same way."""
    for rig in rigs:
        is_alike = rig.rest.figure.is_like(rest.figure)
        if is_alike and np.allclose(rig.rest.orientations, rest.orientations, atol=1e-5):
            return rig
    return None


def _are_in_same_places(first: list[Motion], second: list[Motion]) -> bool:
    return len(first) == len(second) and all(
        one.parts == other.parts and np.allclose(one.centres, other.centres)
        for one, other in zip(first, second, strict=True)
    )
