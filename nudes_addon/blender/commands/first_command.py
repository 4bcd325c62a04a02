"""Gives a figure that has no source one, on its first command."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy

from ...motion.motion import FRAMES_PER_SECOND
from ...notation.nudes.write.writer import figure_script
from ...notation.sources.recipe import Recipe
from .. import compat, stored
from ..animation.nla_stack import add_base, remove_layers
from ..figures.cues import key_cues
from ..rig.rig import Rig
from ..skins.builder import part_colours
from ..sources.source import Role, Source, State, new_text, shape_of


@contextmanager
def begun(rig: Rig) -> Iterator[Source]:
    """The figure's source. Without one it gets a script of itself, which goes on an error."""
    if source := Source.of(rig.object):
        yield source
        return
    title = rig.rest.figure.title
    recipe = Recipe(
        f"{title}.n", figure_script(rig.template(), part_colours(rig), title), FRAMES_PER_SECOND
    )
    source = Source(rig.object, compat.new_action(rig.object, f"{title} commands"))
    motion = recipe.perform([rig.rest])
    stored.save(source.action, stored.motion_notes(motion, set(motion.parts)))
    x, _, z = motion.centres[0, rig.rest.root]
    texts = new_text(recipe.path, recipe.text), new_text(recipe.edits_path, "")
    source.join(*texts, Role(0, [x, 0.0, z], shape_of(rig)))
    source.save(State(recipe, "", owned=True), [])
    add_base(rig.object, source.action)
    try:
        key_cues(rig, source.action)
        yield source
    except Exception:
        bpy.data.batch_remove([source.text, source.edits])
        remove_layers(rig.object, source.action)
        raise
