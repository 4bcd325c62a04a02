"""What a script can hold of a figure that is in the scene."""

from dataclasses import replace

from ..body.rest import Rest
from ..geometry.arrays import Floats
from ..problems import Notice
from .builds import build_of
from .context import transaction
from .dressing.outfits import Outfit
from .dressing.sculpting import metaballs_in
from .dressing.skins import part_colours
from .rig import Rig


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
