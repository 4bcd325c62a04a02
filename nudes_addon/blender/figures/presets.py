"""Reads as much of a figure in the scene as a script can hold, to save it as a preset."""

from dataclasses import replace

from ...body.rest import Rest
from ...geometry.arrays import Floats
from ...problems import Notice
from ..context import transaction
from ..rig.build_property import build_of
from ..rig.rig import Rig
from ..skins.builder import part_colours
from ..skins.outfits import Outfit
from ..skins.sculpt import metaballs_in


def preset_of(rig: Rig) -> tuple[Rest, Floats, list[Notice]]:
    """Return the figure with its build and metaballs, its parts' colours, and any warnings.

    There is a warning for each mesh that the user has edited, since a script cannot hold that.
    """
    with transaction(stand_in=rig.object):  # A skin in edit mode does not show its edits.
        outfit = Outfit.of(rig)
        colours = part_colours(rig)
    builds = {rig.rest.root: build_of(rig)}
    metaballs = metaballs_in(rig, outfit.sculpt)
    figure = replace(rig.rest.figure, builds=builds, metaballs=metaballs)
    edited = [mesh.skin.name for mesh in (outfit.body, outfit.face) if mesh and mesh.changed]
    notices = [
        Notice(f"a script cannot hold your work on {name!r}; append that from the .blend")
        for name in edited
    ]
    return replace(rig.rest, figure=figure), colours, notices
