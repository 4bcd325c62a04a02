"""Rendering pictures and films."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from ...blender.render.films import NEEDS_VIDEO, render_film
from ...blender.render.job import Staging
from ...blender.render.options import Film, FilmOptions, Look, LookOptions
from ...files import check_name, protecting
from ...loading import need_blender
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.stage.settings import ReadOptions
from ...problems import Notice, UsageError
from ...progress import Progress
from ..arguments import File, checked_skin
from ..inputs.read import read_motion, unshown
from ..inputs.saved_options import is_duration_kept
from ..scene.characters import characters_in, files_of
from ..scene.import_file import import_file
from ..scene.music import music_left_out

if TYPE_CHECKING:
    import bpy

_VIDEO_RATE = 30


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
    fps: float | None = None,
    progress: Progress | None = None,
    onto: File | Sequence[File] | None = None,
    **options: Unpack[RenderOptions],
) -> list[Notice]:
    """Renders a film (.mp4, .gif) or pictures (.png, .svg), and gives the warnings.

    Pictures need one `frame`, or `####` in the name for each one's number. `onto` is the file
    of a character for the first dancer, or one for each. An MP4 of a score has 30 pictures a
    second, unless `fps` or `rate` says otherwise.
    """
    others: dict[str, Any] = dict(options)
    look, film = _sorted(others)
    film = replace(film, rate=film.rate or fps)
    fps = FRAMES_PER_SECOND if fps is None else fps
    if not look.is_lines:
        check_name(Path(source))
    characters = files_of(onto)
    with protecting(source, *characters):
        motion = read_motion(source, fps=fps, **others)
        film = replace(film, keep_duration=film.keep_duration or is_duration_kept(motion))
        film = _at_video_rate(film, motion, Path(target))
        film, unheard = _with_named_music(film, motion, Path(target))
        if characters_in(motion, characters) and (characters or not look.is_lines):
            seen, staging = _with_characters(motion, characters, look, film, fps)
            return render_film(seen, Path(target), look, film, fps, progress, staging) + unheard
        notices = render_film(motion, Path(target), look, film, fps, progress)
    return notices + unheard + _undrawn(motion, look)


def _with_characters(
    motion: Motion, characters: list[Path], look: Look, film: Film, fps: float
) -> tuple[Motion, Staging]:
    """Builds the dance in a scene of its own, and returns its outline and its objects."""
    need_blender()
    from ...blender.render.snapshots import take_snapshot
    from ...blender.scenes import scratch_scene
    from ...blender.sources.source import Source

    with scratch_scene(Path(motion.source).stem, fps):
        imported = import_file(
            motion,
            characters=characters,
            skin=look.chosen_skin,
            hands=look.hands,
            face=look.face,
            keep_duration=film.keep_duration,
            music=False,
        )
        sources = filter(None, map(Source.of, imported.armatures))
        blend, scale, outline = take_snapshot(next(sources))
    return replace(outline, notices=imported.notices), Staging(blend, scale)


def _with_named_music(film: Film, motion: Motion, target: Path) -> tuple[Film, list[Notice]]:
    """Gives a video the music that a score names, unless other music is asked for."""
    if motion.music is None:
        return film, []
    if target.suffix.lower() == ".mp4" and film.runs_straight_on:
        music = film.music or motion.music.path or None
        return replace(film, music=music, music_frame=motion.music.frame), []
    return film, [] if film.music else music_left_out(motion, NEEDS_VIDEO)


def _at_video_rate(film: Film, motion: Motion, target: Path) -> Film:
    """A dance is filmed between its frames too, as 20 pictures a second would judder."""
    is_smoothed = target.suffix.lower() == ".mp4" and motion.rate == FRAMES_PER_SECOND
    return (
        replace(film, rate=film.rate or _VIDEO_RATE)
        if is_smoothed and film.runs_straight_on
        else film
    )


def _undrawn(motion: Motion, look: Look) -> list[Notice]:
    if not look.is_lines:
        return unshown(motion, look.hands, look.face)
    why = f"the style {look.style!r} draws only ellipsoids"
    asked = {
        "--skin": look.skin not in (None, "ELLIPSOID"),
        "--hands": look.hands,
        "--face": look.face,
    }
    unused = [Notice(f"{why}, and has no use for {name}") for name in asked if asked[name]]
    return unused + unshown(motion, why=why)


def render_copy(
    figure: str, target: str, options: dict[str, Any], progress: Progress
) -> list[Notice]:
    """The same as `render_scene`, in a Blender that has only a copy of the user's scene."""
    import bpy

    return render_scene(bpy.data.objects.get(figure), target, progress, is_apart=True, **options)


def render_scene(
    figure: "bpy.types.Object | None",
    target: File,
    progress: Progress,
    *,
    is_apart: bool = False,
    music_frame: float = 1.0,
    **options: Any,
) -> list[Notice]:
    """All that can be seen, as Blender plays it. The bars and the view are the `figure`'s."""
    from ...blender.render.snapshots import take_snapshot
    from ...blender.scenes import frame_rate
    from ...blender.sources.source import Source, every_source

    look, film = _sorted(options)
    source = Source.of(figure) if figure else None
    blend, scale, motion = take_snapshot(source or next(every_source(), None))
    if look.is_lines and not motion.opacities.any():
        raise UsageError(f"the style {look.style!r} draws only NUDES figures, and none can be seen")
    staging = Staging(blend, scale)
    film = _at_video_rate(replace(film, music_frame=music_frame), motion, Path(target))
    return render_film(motion, Path(target), look, film, frame_rate(), progress, staging, is_apart)
