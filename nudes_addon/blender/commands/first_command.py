"""Gives a figure that has no source a script of its own, when it gets its first command."""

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
    """Yield the figure's source. If it has none, one is made, and removed again on an error."""
    existing = Source.of(rig.object)
    if existing:
        yield existing
        return
    source = _new_source(rig)
    add_base(rig.object, source.action)
    try:
        key_cues(rig, source.action)
        yield source
    except Exception:
        bpy.data.batch_remove([source.text, source.edits])
        remove_layers(rig.object, source.action)
        raise


def _new_source(rig: Rig) -> Source:
    """Create a script that only defines the figure, with no edits and an empty action."""
    title = rig.rest.figure.title
    script = figure_script(rig.template(), part_colours(rig), title)
    recipe = Recipe(f"{title}.n", script, FRAMES_PER_SECOND)
    source = Source(rig.object, compat.new_action(rig.object, f"{title} commands"))
    motion = recipe.perform([rig.rest])
    stored.save(source.action, stored.motion_notes(motion, set(motion.parts)))
    x, _, z = motion.centres[0, rig.rest.root]
    text = new_text(recipe.path, recipe.text)
    edits = new_text(recipe.edits_path, "")
    source.join(text, edits, Role(member=0, origin=[x, 0.0, z], shape=shape_of(rig)))
    source.save(State(recipe, edits="", owned=True), notices=[])
    return source
