"""Performs a command: in the source's edits, or over the layers that would hide it there."""

from dataclasses import replace

from ...problems import Notice
from ..reload.later_commands import Cast, Keying, appended, prepare_commands
from ..reload.update import present_layers, update
from ..sources.source import Source
from .layer_routes import layers_over, route


def add_command(source: Source, lines: str, overwrite: bool) -> list[Notice]:
    """Gives the new warnings. On an error, nothing has been changed."""
    earlier, members = source.edits.as_string(), source.company()
    recipe = replace(source.state.recipe, text=source.text.as_string())
    if not any(map(layers_over, members)):
        return update(source, recipe, appended(earlier, lines), overwrite)

    commanded = [member.action for member in members].index(source.action)
    routes = route(Cast(members, present_layers(source), earlier), commanded, lines)
    edits = appended(earlier, routes.edits) if routes.edits else earlier

    def prepared() -> list[Keying]:
        cast = Cast(source.company(), present_layers(source), edits)
        return [prepare_commands(cast, *each, overwrite) for each in routes.later.items()]

    # The later commands are tried first, so that a mistake in them leaves the edits as they were.
    keyings, notices = prepared(), []
    if (recipe, edits) != (source.state.recipe, source.state.edits):
        notices = update(source, recipe, edits, overwrite)
        keyings = prepared()
    return notices + [notice for key in keyings for notice in key()]
