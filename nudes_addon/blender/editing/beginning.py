"""Gives actions their source: on import, or on the first command for a figure that has none."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import bpy

from ...geometry.arrays import Floats
from ...motion.motion import FRAMES_PER_SECOND
from ...notation.layers import Layers, Recipe, keep
from ...notation.nudes.writer import figure_script
from ...problems import NudesError
from .. import compat, stored
from ..cueing import key_cues
from ..dressing.skins import part_colours
from ..rig import Rig
from .rekeying import note_written
from .sources import VIEW_KEY, Role, Source, State, digest, new_text, shape_of


def attach(layers: Layers, keyed: list[tuple[Rig, Floats]], owned: bool, view: Any = None) -> None:
    """Each rig's action shows its figure of the layers, and comes with where its object stands."""
    recipe = layers.recipe
    if not owned:
        recipe = replace(recipe, colours=colours_of([rig for rig, _ in keyed]))
        layers = Layers.of(recipe, layers.rests, layers.source, layers.tracks)
    texts = new_text(recipe.path, recipe.text), new_text(recipe.edits_path, "")
    for member, (rig, origin) in enumerate(keyed):
        source = Source(rig.object, rig.object.animation_data.action)
        source.join(*texts, Role(member, origin.tolist(), shape_of(rig)))
        if view:
            source.action[VIEW_KEY] = view
        note_written(rig, source.action, range(len(rig.rest.figure.parts)))
        if cues := layers.cues_of(rig.rest):
            stored.save_cues(source.action, cues)
    source.save(State(recipe, "", owned, digest(recipe.text)), layers.notices)
    keep(layers)
    for rig, _ in keyed:  # last, as a grasp looks at the partner
        key_cues(rig, rig.object.animation_data.action)


def colours_of(rigs: list[Rig]) -> dict[str, list[float]]:
    return {
        name: rgb
        for rig in rigs
        for name, rgb in zip(
            rig.rest.figure.parts, part_colours(rig).round(2).tolist(), strict=True
        )
    }


@contextmanager
def begun(rig: Rig) -> Iterator[Source]:
    """The figure's source. Without one it gets a script of itself, which goes on an error."""
    if source := Source.of(rig.object):
        yield source
        return
    own = rig.object.animation_data and rig.object.animation_data.action
    if stored.is_ours(own):
        raise NudesError(
            f"commands would be hidden under {own.name!r}; give them before a walk, reach, grasp "
            "or fall. To turn the figure now, have it walk along a curve"
        )
    if own and getattr(compat.channels(own), "fcurves", None):
        raise NudesError(
            f"{rig.object.name!r} plays your action {own.name!r}; push it down or unlink it first"
        )
    title = rig.rest.figure.title
    recipe = Recipe(
        f"{title}.n", figure_script(rig.template(), part_colours(rig), title), FRAMES_PER_SECOND
    )
    source = Source(rig.object, compat.assign_new_action(rig.object, f"{title} commands"))
    motion = recipe.perform([rig.rest])
    stored.save(source.action, stored.motion_notes(motion, set(motion.parts)))
    x, _, z = motion.centres[0, rig.rest.root]
    texts = new_text(recipe.path, recipe.text), new_text(recipe.edits_path, "")
    source.join(*texts, Role(0, [x, 0.0, z], shape_of(rig)))
    source.save(State(recipe, "", owned=True, on_disk=""), [])
    try:
        key_cues(rig, source.action)
        yield source
    except Exception:
        bpy.data.batch_remove([source.text, source.edits, source.action])
        raise
