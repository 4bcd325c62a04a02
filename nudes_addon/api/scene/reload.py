"""Reloading what a figure's animation is made from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from ...notation.text.folder import folders_in
from ...problems import HandEditedError, Notice, NudesError, UsageError
from ..arguments import File, rig_of

if TYPE_CHECKING:
    from ...blender.sources.source import Source


def source_of(figure: Any) -> "Source":
    rig = rig_of(figure)
    from ...blender.sources.source import Source

    if source := Source.of(rig.object):
        return source
    raise UsageError(f"{rig.object.name!r} has no script or score; import one, or give a command")


def reload(figure: Any, *, overwrite: bool = False, allow: Sequence[File] = ()) -> list[Notice]:
    """Makes the figure's animation again from its source and edits, and gives all their warnings.

    Each file that has changed is read first, unless its text in Blender has changed too. On an
    error the animation stays, and the text's cursor goes to the line. It refuses to replace the
    user's own work, unless told to `overwrite` it. `allow` names other folders whose files the
    source may use.
    """
    source = source_of(figure)
    from ...blender.figures.imported_tracks import redraw_tracks
    from ...blender.reload.disk import take_in
    from ...blender.reload.layer_import import restore_layers, set_aside_layers
    from ...blender.reload.update import rigs_of, update
    from ...blender.sources.source import digest, every_source

    try:
        taken = take_in(source)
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
        set_aside_layers(source)
        notices += restore_layers(source, taken.layers, overwrite)
    redraw_tracks(rigs_of(source.company()))
    if taken.edits_file is not None:
        place = digest(recipe.path)
        edits = source.edits.as_string()
        source.note_disk(edits_file=taken.edits_file, edits=digest(edits), place=place)
    if taken.notices:
        source.tell(taken.notices + source.notices)
    return taken.notices + notices


def _show(source: "Source", error: NudesError) -> None:
    """Puts the error in the Warnings panel, and the cursor on its line."""
    recipe = source.state.recipe
    if not isinstance(error, HandEditedError) and error.source in (recipe.path, recipe.edits_path):
        source.text_for(error.source).cursor_set(max((error.line or 1) - 1, 0))
    errors = (error, *error.others)
    source.tell(
        [Notice(f"not reloaded: {each.message}", each.source, each.line) for each in errors]
    )
