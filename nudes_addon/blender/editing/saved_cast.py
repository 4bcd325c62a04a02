"""Tells a source's options and dancers as its `.edits` file does."""

from dataclasses import replace
from pathlib import Path

from ...body.figure import Figure
from ...body.rest import Rest
from ...motion.company import number_of, unnumbered
from ...motion.motion import Billing
from ...notation.figures import DEFAULT_FIGURE, built_in_figures, read_figure, read_figure_in
from ...notation.folder import is_inside
from ...notation.nudes.edits_file import EditsFile
from ...notation.nudes.renaming import for_cast
from ...notation.nudes.writer import figure_script
from ...notation.recipe import Recipe
from ...notation.settings import StandIn
from ...problems import NudesError
from ..dressing.skins import part_colours
from .sources import Source
from .updating import cast_of, rigs_of, titles_of


def saved_edits(source: Source, target: Path) -> tuple[EditsFile, dict[Path, str]]:
    """The file for a source that is saved as `target`, and the scripts of any stand-ins."""
    recipe = source.state.recipe
    edits = EditsFile(source.edits.as_string(), recipe.timing, _options(recipe))
    if not recipe.is_score:
        return edits, {}
    rigs = rigs_of(source.company())
    cast = cast_of(source)
    # An import numbers the dancers in the order of their staves.
    saved = {each.number: each._replace(number=place) for place, each in enumerate(cast)}
    rests = [rig.rest for rig in rigs]
    successors = {each: saved.get(each.number) for each in titles_of(rests)}
    figure = Figure.together([rest.figure for rest in rests])
    edits.lines = for_cast(edits.lines, recipe.edits_path, successors, figure)[0]
    scripts = {}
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
    if edits.lines.strip() or edits.stand_ins:
        edits.dancers = list(saved.values())
    return edits, scripts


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
