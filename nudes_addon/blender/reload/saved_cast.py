"""Gathers a source's options, dancers and layers for the files that Save writes beside it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ...body.figure import Figure
from ...body.rest import Rest
from ...motion.company import number_of, unnumbered
from ...motion.motion import Billing
from ...notation.nudes.dancer_names import Renaming, for_cast, unchanged
from ...notation.nudes.write.writer import figure_script
from ...notation.sources.edits_file import EditsFile
from ...notation.sources.layers_file import LayersFile, Stack, dance_digest
from ...notation.sources.recipe import Recipe
from ...notation.stage.figures import DEFAULT_FIGURE, built_in_figures, read_figure, read_figure_in
from ...notation.stage.settings import StandIn
from ...notation.text.folder import is_inside
from ...problems import NudesError
from ..rig.rig import Rig
from ..skins.builder import part_colours
from ..sources.source import Source
from .company import billings_of, member_rig, rigs_of
from .fix_layers import members_to_fix
from .layer_export import layers_to_save, own_proportions
from .update import cast_of, in_order_of_source


class SideFiles(NamedTuple):
    """The contents of the files that go beside a saved source."""

    edits: EditsFile
    layers: LayersFile
    stand_in_scripts: dict[Path, str]


def saved_beside(source: Source, target: Path) -> SideFiles:
    """Return what goes beside a source that is saved as `target`."""
    recipe = source.state.recipe
    edits = EditsFile(source.edits.as_string(), recipe.timing, _saved_options(recipe))
    if not recipe.is_score:
        return SideFiles(edits, _layers_file(source, _stacks(source, unchanged), edits), {})

    # An import numbers the dancers in the order of their staves.
    billings = {
        billing.number: billing._replace(number=stave)
        for stave, billing in enumerate(cast_of(source))
    }
    rigs = rigs_of(source.company())
    renamed = _renumbering(recipe, [rig.rest for rig in rigs], billings)
    edits.lines, _ = renamed(edits.lines)
    stacks = _stacks(source, renamed)
    scripts: dict[Path, str] = {}
    for rig in rigs:
        scripts |= _add_stand_in(edits, rig, billings[number_of(rig.rest.figure)], recipe, target)
    if edits.lines.strip() or edits.stand_ins or stacks:
        edits.dancers = list(billings.values())
    return SideFiles(edits, _layers_file(source, stacks, edits), scripts)


def _renumbering(recipe: Recipe, rests: list[Rest], billings: dict[int, Billing]) -> Renaming:
    """Return what rewrites commands for the saved `billings`, which go by the present numbers."""
    successors = {billing: billings.get(billing.number) for billing in billings_of(rests)}
    figure = Figure.together([rest.figure for rest in rests])
    return partial(for_cast, source=recipe.edits_path, successors=successors, figure=figure)


def _stacks(source: Source, renamed: Renaming) -> list[Stack]:
    """Return a stack for every figure, or none if no figure has layers or its own proportions."""
    stacks = []
    for member in in_order_of_source(source):
        title = member_rig(member).rest.figure.title
        stacks.append(Stack(title, layers_to_save(member, renamed), own_proportions(member)))
    is_needed = any(stack != Stack(stack.title, []) for stack in stacks)
    return stacks if is_needed else []


def _layers_file(source: Source, stacks: list[Stack], edits: EditsFile) -> LayersFile:
    """Add to the stacks which dance the import's collision fix was made for, if there is a fix."""
    if not members_to_fix(source.company()):
        return LayersFile(stacks)
    state = source.state
    # Lines that have been typed but not reloaded are saved, though the fix knows nothing of them.
    is_keyed = source.edits.as_string() == state.edits
    return LayersFile(stacks, dance_digest(state.recipe.text, edits.text() if is_keyed else ""))


def _saved_options(recipe: Recipe) -> dict[str, object]:
    """A figure from outside the source's folder is left to a stand-in, so that no path is saved."""
    options = dict(recipe.options)
    if not is_inside(options.get("figure", "")):
        del options["figure"]
    if recipe.written_keys:
        options["written_keys"] = True
    if recipe.stretch != 1 and not recipe.is_score:
        options["keep_duration"] = True
    return options


def _add_stand_in(
    edits: EditsFile, rig: Rig, billing: Billing, recipe: Recipe, target: Path
) -> dict[Path, str]:
    """Add a stand-in to the edits, if the rig is not the figure that an import would cast.

    If no figure that an import can find is like the rig, return a script of it, by its path.
    """
    if rig.is_character:  # No script could stand for its mesh, so the score keeps its figure.
        return {}
    asked = _asked_figure(recipe, billing)
    rest = replace(rig.rest, figure=unnumbered(rig.rest.figure))
    candidates = dict.fromkeys([asked, billing.figure, *built_in_figures()])
    name = next((name for name in candidates if _is_figure(rest, name, recipe)), None)
    scripts = {}
    if name is None:
        # The name is written between quotation marks, so it can hold none.
        name = f"{target.name}.dancer-{billing.number + 1}.n".replace('"', "")
        scripts[target.with_name(name)] = figure_script(rest, part_colours(rig), rest.figure.title)
    if name != asked:
        edits.stand_ins.append(StandIn(billing.name, name, asked))
    return scripts


def _asked_figure(recipe: Recipe, billing: Billing) -> str:
    """Return the figure that the saved score and options would cast for this dancer."""
    replaced = (each.replaced for each in recipe.stand_ins if each.figure == billing.figure)
    name = next(replaced, billing.figure)
    is_dropped_option = name == recipe.options.get("figure") and not is_inside(name)
    return DEFAULT_FIGURE if is_dropped_option else name


def _is_figure(rest: Rest, name: str, recipe: Recipe) -> bool:
    """Return whether the figure of that name is this one, and will be found beside the score."""
    if name in built_in_figures():
        return read_figure(name).rest.is_like(rest)
    try:
        return is_inside(name) and read_figure_in(recipe.folder(), name).rest.is_like(rest)
    except NudesError:
        return False
