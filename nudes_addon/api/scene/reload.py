"""Reloading what a figure's animation is made from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...notation.sources.recipe import Recipe
from ...notation.sources.saved_layers import SavedLayers
from ...notation.text.folder import folders_in
from ...problems import HandEditedError, Notice, NudesError, UsageError
from ..arguments import File, dancer_of, rig_of
from .music import names_music, play_named_music

if TYPE_CHECKING:
    import bpy

    from ...blender.sources.source import Source


def source_of(figure: "bpy.types.Object | None") -> "Source":
    rig = rig_of(figure)
    from ...blender.sources.source import Source

    if source := Source.of(rig.object):
        return source
    raise UsageError(f"{rig.object.name!r} has no script or score; import one, or give a command")


def rewrite_source(
    source: "Source", recipe: Recipe, overwrite: bool, edits: str | None = None
) -> list[Notice]:
    """Dance a changed score, with these `edits` or else the present ones, and give the warnings."""
    from ...blender.collisions.import_fix import refresh_fix
    from ...blender.reload.update import update

    if edits is None:
        edits = source.edits.as_string()
    notices = update(source, recipe, edits, overwrite) + refresh_fix(source.armature)
    _follow_music(source)  # An import or a reload has told of any that cannot be played.
    return notices + followed(source)


def followed(source: "Source") -> list[Notice]:
    """Brings up to date each character that has been retargeted from the source's dancers."""
    from ...blender.characters.link import refresh_followers

    return refresh_followers([member.armature for member in source.company()])


def _follow_music(source: "Source") -> list[Notice]:
    from ...blender.reload.update import present_layers

    if not names_music(source):
        return []
    return play_named_music(present_layers(source).source, source)


def reload(
    figure: "bpy.types.Object", *, overwrite: bool = False, allow: Sequence[File] = ()
) -> list[Notice]:
    """Makes the figure's animation again from its source and edits, and gives all their warnings.

    Each file that has changed is read first, unless its text in Blender has changed too. On an
    error the animation stays, and the text's cursor goes to the line. It refuses to replace the
    user's own work, unless told to `overwrite` it. `allow` names other folders whose files the
    source may use.
    """
    source = source_of(figure)
    dancer_of(source.armature)  # A character whose bones have been changed is measured again.
    from ...blender.collisions.import_fix import refresh_fix
    from ...blender.figures.imported_tracks import redraw_tracks
    from ...blender.reload.company import rigs_of
    from ...blender.reload.disk import read_newer_files
    from ...blender.reload.update import update
    from ...blender.sources.source import digest, every_source

    try:
        taken = read_newer_files(source)
        recipe = replace(taken.recipe, allowed=folders_in(allow))
        edits_text = source.edits
        edits = edits_text.as_string()
        notices = update(source, recipe, edits, overwrite, is_reload=True, named=taken.dancers)
    except NudesError as error:
        _show(source, error)
        raise
    # The figure that was chosen may have left the source, which then goes on with the others.
    heirs = (each for each in every_source() if each.edits == edits_text)
    if (heir := next(heirs, None)) is None:
        return taken.notices + notices
    source = heir
    if taken.layers:
        notices += _replace_layers(source, taken.layers, overwrite)
    notices += refresh_fix(source.armature) + _follow_music(source) + followed(source)
    redraw_tracks(rigs_of(source.company()))
    if taken.edits_file is not None:
        place = digest(recipe.path)
        edits = source.edits.as_string()
        source.note_disk(edits_file=taken.edits_file, edits=digest(edits), place=place)
    if taken.notices:
        source.tell(taken.notices + source.notices)
    return taken.notices + notices


def _replace_layers(source: "Source", layers: SavedLayers, overwrite: bool) -> list[Notice]:
    """Play the layers of a newer file. An import's collision fix is made again if they lack it."""
    from ...blender.collisions.import_fix import make_fix
    from ...blender.reload.fix_layers import members_to_fix
    from ...blender.reload.layer_import import restore_layers, set_aside_layers

    if members_to_fix(source.company()) and not layers.has_fix:
        layers = layers.without_fix()
    set_aside_layers(source)
    notices = restore_layers(source, layers, overwrite)
    if layers.needs_fix:
        notices += make_fix(source.company(), source.state.recipe.path)
    return notices


def _show(source: "Source", error: NudesError) -> None:
    """Puts the error in the Warnings panel, and the cursor on its line."""
    recipe = source.state.recipe
    if not isinstance(error, HandEditedError) and error.source in (recipe.path, recipe.edits_path):
        source.text_for(error.source).cursor_set(max((error.line or 1) - 1, 0))
    errors = (error, *error.others)
    source.tell(
        [Notice(f"not reloaded: {each.message}", each.source, each.line) for each in errors]
    )
