"""What a script can hold of a figure that is in the scene."""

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
    """Its figure with its build and its metaballs, its parts' colours, and any warning."""
    with transaction(stand_in=rig.object):  # a skin in edit mode does not show its edits
        outfit, colours = Outfit.of(rig), part_colours(rig)
    builds, balls = {rig.rest.root: build_of(rig)}, metaballs_in(rig, outfit.sculpt)
    figure = replace(rig.rest.figure, builds=builds, metaballs=balls)
    notices = [
        Notice(f"a script cannot hold your work on {each.skin.name!r}; append that from the .blend")
        for each in (outfit.body, outfit.face)
        if each and each.changed
    ]
    return replace(rig.rest, figure=figure), colours, notices
