"""Performs a command: in the source's edits, or over the layers that would hide it there."""

from dataclasses import replace

from ...problems import Notice
from ..reload.later_commands import Cast, Keying, appended, prepare_commands
from ..reload.update import present_layers, update
from ..sources.source import Source
from .layer_routes import layers_over, route


def add_command(source: Source, lines: str, overwrite: bool) -> list[Notice]:
    """Perform NUDES lines on a figure, and return the new warnings. An error changes nothing."""
    earlier_edits = source.edits.as_string()
    members = source.company()
    recipe = replace(source.state.recipe, text=source.text.as_string())
    if not any(layers_over(member) for member in members):
        return update(source, recipe, appended(earlier_edits, lines), overwrite)

    commanded = [member.action for member in members].index(source.action)
    routes = route(Cast(members, present_layers(source), earlier_edits), commanded, lines)
    edits = appended(earlier_edits, routes.edits) if routes.edits else earlier_edits

    # The later commands are tried first, so that a mistake in them leaves the edits as they were.
    keyings = _prepare_later(source, edits, routes.later, overwrite)
    notices: list[Notice] = []
    if (recipe, edits) != (source.state.recipe, source.state.edits):
        notices += update(source, recipe, edits, overwrite)
        keyings = _prepare_later(source, edits, routes.later, overwrite)
    for write_keys in keyings:
        notices += write_keys()
    return notices


def _prepare_later(
    source: Source, edits: str, later: dict[int, str], overwrite: bool
) -> list[Keying]:
    """Work out each member's later commands against what plays beneath them, but key nothing."""
    cast = Cast(source.company(), present_layers(source), edits)
    return [prepare_commands(cast, member, lines, overwrite) for member, lines in later.items()]
