"""Gives newly imported actions their source."""

from dataclasses import replace
from typing import Any, NamedTuple

from ...geometry.arrays import Floats
from ...notation.sources.edited_motion import Layers, keep
from .. import stored
from ..animation.key_updates import note_written
from ..rig.rig import Rig
from ..skins.builder import part_colours
from ..sources.source import (
    VIEW_KEY,
    OnDisk,
    Role,
    Source,
    State,
    digest,
    new_source_text,
    new_text,
    shape_of,
)
from .cues import key_cues


class Keyed(NamedTuple):
    """A rig, with the action that shows its figure of some layers."""

    rig: Rig
    action: Any
    origin: Floats  # where its object stands, in the source's space


def attach(layers: Layers, keyed: list[Keyed], owned: bool, view: Any = None) -> Any:
    """Gives the edits text. `owned` figures are a script's own, and `view` carries the camera."""
    recipe = layers.recipe
    if not owned:
        colours = colours_of([each.rig for each in keyed])
        recipe = replace(recipe, colours=colours, cast=layers.source.cast)
        layers = Layers.of(recipe, layers.rests, layers.source, layers.tracks)
    texts = new_source_text(recipe), new_text(recipe.edits_path, "")
    for member, (rig, action, origin) in enumerate(keyed):
        source = Source(rig.object, action)
        source.join(*texts, Role(member, origin.tolist(), shape_of(rig)))
        if view:
            source.action[VIEW_KEY] = view
        note_written(rig, source.action, range(len(rig.rest.figure.parts)))
        if cues := layers.cues_of(rig.rest):
            stored.save_cues(source.action, cues)
    on_disk = OnDisk(digest(recipe.text), edits=digest(""), place=digest(recipe.path))
    source.save(State(recipe, "", owned, on_disk), layers.notices)
    keep(layers)
    for rig, action, _ in keyed:  # last, as a grasp looks at the partner
        key_cues(rig, action)
    return texts[1]


def colours_of(rigs: list[Rig]) -> dict[str, list[float]]:
    return {
        name: rgb
        for rig in rigs
        for name, rgb in zip(
            rig.rest.figure.parts, part_colours(rig).round(2).tolist(), strict=True
        )
    }
