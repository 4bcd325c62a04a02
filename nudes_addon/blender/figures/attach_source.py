"""Links newly imported actions to the source that they were made from."""

from dataclasses import replace
from typing import NamedTuple

from bpy.types import Action, Object, Text

from ...geometry.arrays import Floats
from ...notation.sources.edited_motion import Layers, keep
from .. import stored
from ..animation.key_updates import note_written
from ..animation.nla_stack import fit_strips
from ..animation.own_layer import add_own_layer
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

_COLOUR_DECIMALS = 2  # of sRGB values from 0 to 255


class Keyed(NamedTuple):
    """A rig, with the action that plays its share of a source."""

    rig: Rig
    action: Action
    origin: Floats  # where its object stands, in the source's space


def attach(layers: Layers, keyed: list[Keyed], owned: bool, view: Object | None = None) -> Text:
    """Create a source's two Texts, link the actions to them, and return the edits Text.

    `owned` says that the script defines the figures, and `view` is the empty that carries its
    camera.
    """
    recipe = layers.recipe
    if not owned:
        colours = _colours_by_part([figure.rig for figure in keyed])
        recipe = replace(recipe, colours=colours, cast=layers.source.cast)
        layers = Layers.of(recipe, layers.rests, layers.source, layers.tracks)
    text = new_source_text(recipe)
    edits = new_text(recipe.edits_path, "")
    for member, (rig, action, origin) in enumerate(keyed):
        source = Source(rig.object, action)
        source.join(text, edits, Role(member, origin.tolist(), shape_of(rig)))
        if view:
            action[VIEW_KEY] = view
        note_written(rig, action, range(len(rig.rest.figure.parts)))
        cues = layers.cues_of(rig.rest)
        if cues:
            stored.save_cues(action, cues)
    # The figures share one state, so any of them can save it.
    on_disk = OnDisk(source=digest(recipe.text), edits=digest(""), place=digest(recipe.path))
    source.save(State(recipe, "", owned, on_disk), layers.notices)
    keep(layers)
    # Cues are keyed last, since a grasp looks at where the partner is.
    for figure in keyed:
        key_cues(figure.rig, figure.action)
        if figure.rig.is_character:
            add_own_layer(figure.rig.object)
        fit_strips(figure.rig.object, figure.action)
    return edits


def _colours_by_part(rigs: list[Rig]) -> dict[str, list[float]]:
    """Return the colour of every part of these rigs, by the part's name."""
    colours: dict[str, list[float]] = {}
    for rig in rigs:
        rounded = part_colours(rig).round(_COLOUR_DECIMALS).tolist()
        colours.update(zip(rig.rest.figure.parts, rounded, strict=True))
    return colours
