"""Rendering pictures and films."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

import numpy as np

from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.layers import with_edits
from ..notation.settings import ScoreOptions
from ..problems import Notice
from ..rendering.films import render_film
from ..rendering.options import Film, FilmOptions, Look, LookOptions
from .arguments import File, Progress, checked_skin, rig_of
from .editing import source_of
from .inputs import read_motion, unshown


class RenderOptions(LookOptions, FilmOptions, ScoreOptions, total=False):
    fix_collisions: bool


def _sorted(options: dict[str, Any]) -> tuple[Look, Film]:
    """Takes them out of the options."""
    look, film = (
        {name: options.pop(name) for name in kind.__annotations__ if name in options}
        for kind in (LookOptions, FilmOptions)
    )
    look["skin"] = look.get("skin") and checked_skin(look["skin"])
    return Look(**look), Film(**film)


def render(
    source: File,
    target: File,
    *,
    fps: float = FRAMES_PER_SECOND,
    progress: Progress | None = None,
    **options: Unpack[RenderOptions],
) -> list[Notice]:
    """Renders a film (.mp4, .gif) or pictures (.png, .svg), and gives the warnings.

    Pictures need one `frame`, or `####` in the name for each one's number.
    """
    others: dict[str, Any] = dict(options)
    look, film = _sorted(others)
    motion = read_motion(source, fps=fps, **others)
    notices = render_film(motion, Path(target), look, film, fps, [source], progress)
    return notices + _undrawn(motion, look)


def _undrawn(motion: Motion, look: Look) -> list[Notice]:
    if look.is_lines:
        return unshown(motion, why=f"the style {look.style!r} draws only ellipsoids")
    return unshown(motion, look.hands, look.face)


def render_figure(figure: Any, target: File, progress: Progress, **options: Any) -> list[Notice]:
    """Its source and edits, as they are in the scene, with its frames numbered as the scene's."""
    from ..blender.beginning import colours_of

    source, (look, film) = source_of(figure), _sorted(options)
    rigs = [rig_of(member.armature) for member in source.company()]
    recipe = replace(source.state.recipe, written_keys=False)
    motion = recipe.perform([rig.rest for rig in rigs])
    if recipe.is_score:
        own = colours_of(rigs)
        colours = [own.get(*each) for each in zip(motion.parts, motion.colours[0], strict=True)]
        motion = replace(motion, colours=np.broadcast_to(colours, motion.colours.shape))
    if source.state.edits.strip():
        motion = with_edits(motion, source.state.edits)
    fps = recipe.fps * recipe.stretch
    hands, face = (any(rig.setting(name) for rig in rigs) for name in ("hands", "face"))
    look = replace(look, hands=hands, face=face)
    notices = render_film(
        replace(motion, rate=fps), Path(target), look, film, fps, [], progress, apart=True
    )
    return notices + _undrawn(motion, look)
