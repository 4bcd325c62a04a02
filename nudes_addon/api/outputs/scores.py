"""Writing a score, in another notation or from movement."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ...files import check_output, protecting, read_text, write_score
from ...loading import need_blender
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.ballet.write import benesh_text
from ...notation.formats import BALLET, FORMATS, LABAN, format_of, read_ballet
from ...notation.nudes.write.transcription import script_text
from ...notation.recordings.perform import perform_take
from ...notation.robot.write import gesture_text
from ...notation.stage.figures import built_in_figures
from ...notation.stage.settings import ReadOptions, Settings
from ...notation.text.limits import TEMPOS
from ...notation.transcribe.cast import unwritten
from ...notation.transcribe.conversion import (
    NOTATIONS,
    read_piece,
    read_signs,
    signs_written,
    written,
)
from ...notation.transcribe.draft import draft_of
from ...problems import Notice, UsageError, check_range, listed, quoted
from ..arguments import File, checked_ending
from ..inputs.read import performed
from ..inputs.saved_options import is_duration_kept, is_edited, settings_for_signs
from ..inputs.script_pictures import with_pictures_beside, write_copies
from ..inputs.unused_options import unused_by, unused_in
from ..scene.music import music_left_out

if TYPE_CHECKING:
    import bpy

DRAFTED = NOTATIONS
WRITTEN = (*DRAFTED, ".json", ".n")
DETAIL = 0.5
_SCORES = tuple(suffix for each in FORMATS if each.is_score for suffix in each.suffixes)


def notate(
    source: "File | Motion | bpy.types.Object",
    target: File,
    *,
    detail: float = DETAIL,
    fps: float = FRAMES_PER_SECOND,
    overwrite: bool = False,
    **options: Unpack[ReadOptions],
) -> list[Notice]:
    """Writes a file, a motion or an armature's movement as a score, and gives the warnings.

    A file that was written or changed by hand is replaced only with `overwrite`.
    """
    path, settings = Path(target), Settings(fps=fps, **options)
    suffix = checked_ending(path, WRITTEN)
    if isinstance(source, str | os.PathLike):
        with protecting(source):
            unused = unused_in(source, options, is_drafted=suffix in DRAFTED)
            return unused + transcribe(Path(source), path, settings, detail, overwrite)
    _check_output(path, detail, overwrite)
    return _write_motion(_motion_of(source, settings), path, settings.tempo, detail, overwrite)


def _motion_of(source: "Motion | bpy.types.Object", settings: Settings) -> Motion:
    if isinstance(source, Motion):
        return source
    if getattr(source, "type", "") != "ARMATURE":
        raise UsageError(f"{getattr(source, 'name', source)!r} is not an armature or a path")
    need_blender()
    from ...blender.io.capture import take_of

    return perform_take(take_of(source, source.name), source.name, settings)


def transcribe(
    source: Path,
    target: Path,
    settings: Settings,
    detail: float,
    overwrite: bool,
    keep_duration: bool = False,
    fix_collisions: bool = False,
) -> list[Notice]:
    """Writes one file in the notation of another, and gives the warnings."""
    _check_output(target, detail, overwrite)
    suffix, own = target.suffix.lower(), source.suffix.lower()
    is_exercise_to_stave = own in BALLET.suffixes and suffix == ".ben"
    is_copied = is_exercise_to_stave or (own in LABAN.suffixes and suffix in DRAFTED[1:])
    if is_copied:
        unused = ["detail"] * (detail != DETAIL) + ["fix_collisions"] * fix_collisions
        if is_exercise_to_stave:
            text, notices = _stave_of_exercise(source, target, settings)
        else:
            text, notices = _sign_for_sign(source, suffix, settings)
        notices = notices + unused_by("a score that is copied sign for sign", unused, target)
        return notices + write_score(target, text, overwrite)
    # What is changed after the score is danced can be seen only in the movement.
    is_cut = own in LABAN.suffixes and bool(settings.first or settings.length)
    if own in _SCORES and suffix in DRAFTED and not (fix_collisions or is_cut or is_edited(source)):
        text, notices = _translated(source, target, settings)
        notices += unused_by("a score that is not danced", ["detail"] * (detail != DETAIL), target)
        return notices + write_score(target, text, overwrite)
    # A script has no beats of its own, so the tempo is only the new score's.
    playing = replace(
        settings,
        is_literal=suffix == ".json",
        # What a body does unasked is not written down, since it will be added again.
        is_accompanied=suffix not in DRAFTED,
        tempo=None if own == ".n" else settings.tempo,
    )
    motion = performed(source, playing, fix_collisions=fix_collisions)
    keep_duration = keep_duration or is_duration_kept(motion)
    if motion.rate is None and not keep_duration and settings.fps != FRAMES_PER_SECOND:
        motion = replace(motion, rate=settings.fps)  # a script's frames run at the rate asked for
    return _write_motion(motion, target, settings.tempo, detail, overwrite)


def _check_output(target: Path, detail: float, overwrite: bool) -> None:
    check_range("the detail", detail, 0, 1)
    check_output(target, overwrite)


def _write_motion(
    motion: Motion, target: Path, tempo: float | None, detail: float, overwrite: bool
) -> list[Notice]:
    suffix, source = target.suffix.lower(), Path(motion.source)
    notices = motion.notices + unwritten(motion, suffix)
    notices += music_left_out(motion, "a draft does not name it")
    if suffix == ".n":
        motion, copies = with_pictures_beside(motion, target)
        text = script_text(motion)
        write_copies(copies)
        notices += [Notice("holds a picture of the script", str(c), None, False) for c in copies]
    elif suffix == ".json":
        text = gesture_text(motion, source.stem)
        told = "a gesture keeps one dancer's arms, head and front, to the nearest sign"
        notices += [Notice(told, str(target), is_warning=False)] * (source.suffix.lower() != suffix)
    else:
        text, drafted = draft_of(motion, suffix, tempo, detail)
        notices += drafted
    return notices + write_score(target, text, overwrite)


def _translated(source: Path, target: Path, settings: Settings) -> tuple[str, list[Notice]]:
    format_of(source, text := read_text(source))
    is_figure_given = bool(settings.figure)
    settings, _ = settings_for_signs(source, settings)
    figure = _built_in_figure(settings, is_given=False)
    unused = ["figure"] * (is_figure_given and not figure)
    piece = read_piece(text, str(source), replace(settings, figure=figure or None))
    _check_tempos(tempo for _, tempo in piece.time.tempos)
    notices = piece.notices + settings.unused_figure((e.figure for e in piece.roles), str(source))
    notices += unused_by("a score that can name only a built-in figure here", unused, target)
    for role in piece.roles:
        role.figure = role.figure or figure
    text, losses = written(piece, target.suffix.lower())
    named = [piece.style, piece.margins.music.name, *(role.figure for role in piece.roles)]
    return text, notices + losses + _files_to_copy(named, source, target)


def _check_tempos(tempos: Iterable[float]) -> None:
    for tempo in tempos:
        check_range(f"each tempo, of which one comes to {tempo:g},", round(tempo, 4), *TEMPOS)


def _files_to_copy(names: list[str], source: Path, target: Path) -> list[Notice]:
    """Returns a warning for each of a score's own files that the new one will not find."""
    if source.parent.resolve() == target.parent.resolve():
        return []
    files = dict.fromkeys(name for name in names if Path(name).suffix)
    return [Notice(f"copy {quoted(name)} beside this score", str(target)) for name in files]


def _sign_for_sign(source: Path, suffix: str, settings: Settings) -> tuple[str, list[Notice]]:
    format_of(source, text := read_text(source))
    is_figure_given = bool(settings.figure)
    settings, left_out = settings_for_signs(source, settings)
    score = read_signs(text, str(source), settings)
    pace, lead_in = settings.pace(score.tempo), score.margins.lead_in
    score.time = score.time.faster(pace)
    score.margins = score.margins._replace(lead_in=lead_in and lead_in / pace)
    _check_tempos(tempo for _, tempo in score.time.tempos)
    score.style = settings.dance_style.lower() if settings.dance_style else score.style
    score.notices += settings.unused_figure((each.figure for each in score.staffs), str(source))
    if figure := _built_in_figure(settings, is_figure_given):
        score.staffs = [replace(staff, figure=staff.figure or figure) for staff in score.staffs]
    if settings.first or settings.length:
        score.notices.append(Notice("the whole score is converted", str(source)))
    text, notices = signs_written(score, suffix)
    return text, score.notices + left_out + notices


def _stave_of_exercise(source: Path, target: Path, settings: Settings) -> tuple[str, list[Notice]]:
    is_figure_given = bool(settings.figure)
    settings, left_out = settings_for_signs(source, settings)
    folder = settings.folder_of(str(source))
    exercise = read_ballet(read_text(source), str(source), replace(settings, folder=folder))
    score = exercise.score
    _check_tempos({frame.tempo * exercise.pace for frame in score.frames})
    figure = _built_in_figure(settings, is_figure_given)
    text, inexact = benesh_text(exercise, folder, (settings.dance_style or "").lower(), figure)
    notices = score.notices + inexact + settings.unused_figure([score.figure], str(source))
    if settings.first or settings.length:
        notices.append(Notice("the whole score is converted", str(source)))
    named = [score.figure, "" if settings.dance_style else score.style, score.margins.music.name]
    return text, notices + _files_to_copy(named, source, target) + left_out


def _built_in_figure(settings: Settings, is_given: bool) -> str:
    """Returns the figure to name in a score that is copied sign for sign, or else ""."""
    figure = os.fspath(settings.figure or "").lower()
    if figure in built_in_figures():
        return figure
    if is_given:
        choices = listed(built_in_figures())
        raise UsageError(f"for a score that is copied sign for sign, --figure is {choices}")
    return ""
