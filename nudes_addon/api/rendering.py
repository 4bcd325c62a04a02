"""Rendering pictures and films."""

from pathlib import Path
from typing import Any, Unpack

from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.settings import ReadOptions
from ..problems import Notice, UsageError
from ..rendering.films import render_film
from ..rendering.job import Staging
from ..rendering.options import Film, FilmOptions, Look, LookOptions
from .arguments import File, Progress, checked_skin
from .inputs import read_motion, unshown


class RenderOptions(LookOptions, FilmOptions, ReadOptions, total=False):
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


def render_scene(figure: Any, target: File, progress: Progress, **options: Any) -> list[Notice]:
    """All that can be seen, as Blender plays it. The bars and the view are the `figure`'s."""
    from ..blender.editing.sources import Source, every_source
    from ..blender.scenes import frame_rate
    from ..blender.snapshots import take_snapshot

    look, film = _sorted(options)
    blend, scale, motion = take_snapshot(
        (figure and Source.of(figure)) or next(every_source(), None)
    )
    if look.is_lines and not motion.opacities.any():
        raise UsageError(f"the style {look.style!r} draws only NUDES figures, and none can be seen")
    staging = Staging(blend, scale)
    return render_film(motion, Path(target), look, film, frame_rate(), [], progress, staging)
