"""Tells a source's options, dancers and layers as the files beside it do."""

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
from ...notation.sources.layers_file import Stack
from ...notation.sources.recipe import Recipe
from ...notation.stage.figures import DEFAULT_FIGURE, built_in_figures, read_figure, read_figure_in
from ...notation.stage.settings import StandIn
from ...notation.text.folder import is_inside
from ...problems import NudesError
from ..skins.builder import part_colours
from ..sources.source import Source
from .layer_export import layers_to_save, own_proportions
from .update import cast_of, in_order_of_source, rigs_of, titles_of


class Saved(NamedTuple):
    edits: EditsFile
    stacks: list[Stack]  # none, unless some figure has layers
    scripts: dict[Path, str]  # of the stand-ins


def saved_beside(source: Source, target: Path) -> Saved:
    """What goes beside a source that is saved as `target`."""
    recipe = source.state.recipe
    edits = EditsFile(source.edits.as_string(), recipe.timing, _options(recipe))
    if not recipe.is_score:
        return Saved(edits, _stacks(source, unchanged), {})
    rigs = rigs_of(source.company())
    cast = cast_of(source)
    # An import numbers the dancers in the order of their staves.
    saved = {each.number: each._replace(number=place) for place, each in enumerate(cast)}
    rests = [rig.rest for rig in rigs]
    successors = {each: saved.get(each.number) for each in titles_of(rests)}
    figure = Figure.together([rest.figure for rest in rests])
    renamed = partial(for_cast, source=recipe.edits_path, successors=successors, figure=figure)
    edits.lines, stacks, scripts = renamed(edits.lines)[0], _stacks(source, renamed), {}
    for rig in rigs:
        billing = saved[number_of(rig.rest.figure)]
        script = target.with_name(f"{target.name}.dancer-{billing.number + 1}.n".replace('"', ""))
        asked = _asked_figure(recipe, billing)
        rest = replace(rig.rest, figure=unnumbered(rig.rest.figure))
        names = dict.fromkeys([asked, billing.figure, *built_in_figures()])
        name = next((name for name in names if _is_figure(rest, name, recipe)), None)
        if name is None:
            name = script.name
            scripts[script] = figure_script(rest, part_colours(rig), rest.figure.title)
        if name != asked:
            edits.stand_ins.append(StandIn(billing.name, name, asked))
    if edits.lines.strip() or edits.stand_ins or stacks:
        edits.dancers = list(saved.values())
    return Saved(edits, stacks, scripts)


def _stacks(source: Source, renamed: Renaming) -> list[Stack]:
    members = in_order_of_source(source)
    stacks = [
        Stack(rig.rest.figure.title, layers_to_save(member, renamed), own_proportions(member))
        for member, rig in zip(members, rigs_of(members), strict=True)
    ]
    return stacks if any(each != Stack(each.title, []) for each in stacks) else []


def _options(recipe: Recipe) -> dict[str, object]:
    """A figure from outside the source's folder is left to a stand-in, so that no path is saved."""
    options = dict(recipe.options)
    if not is_inside(options.get("figure", "")):
        del options["figure"]
    if recipe.written_keys:
        options["written_keys"] = True
    if recipe.stretch != 1 and not recipe.is_score:
        options["keep_duration"] = True
    return options


def _asked_figure(recipe: Recipe, billing: Billing) -> str:
    """The one that the saved score and options would cast for this dancer."""
    replaced = (each.replaced for each in recipe.stand_ins if each.figure == billing.figure)
    name = next(replaced, billing.figure)
    is_dropped = name == recipe.options.get("figure") and not is_inside(name)
    return DEFAULT_FIGURE if is_dropped else name


def _is_figure(rest: Rest, name: str, recipe: Recipe) -> bool:
    """Whether the figure of that name is this one, and will be found beside the saved score."""
    if name in built_in_figures():
        return read_figure(name).rest.is_like(rest)
    try:
        return is_inside(name) and read_figure_in(recipe.folder(), name).rest.is_like(rest)
    except NudesError:
        return False
