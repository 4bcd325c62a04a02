"""Writing a score, in another notation or from movement."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack

from ..files import check_output, protecting, read_text, write_score
from ..loading import need_blender
from ..motion.motion import FRAMES_PER_SECOND, Motion
from ..notation.captured import perform_take
from ..notation.formats import LABAN, format_of, read_laban_score
from ..notation.laban.led.writing import lbn_text
from ..notation.laban.poses import gesture_text
from ..notation.laban.reader import read_laban
from ..notation.laban.score import Score
from ..notation.laban.writer import laban_text
from ..notation.notating import score_text, tempo_of, unwritten
from ..notation.nudes.notating import script_text
from ..notation.settings import ReadOptions, Settings
from ..problems import Notice, UsageError, check_range
from .arguments import File, checked_ending
from .inputs import performed

WRITTEN = (".ben", ".laban", ".lbn", ".json", ".n")
DETAIL = 0.5


def notate(
    source: File | Motion | Any,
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
    checked_ending(path, WRITTEN)
    with protecting(source if isinstance(source, str | os.PathLike) else None):
        check_output(path, overwrite)
        if isinstance(source, str | os.PathLike):
            text, notices = transcribed(Path(source), path, settings, detail)
        else:
            text, notices = _from_motion(_motion_of(source, settings), path, settings.tempo, detail)
        return notices + write_score(path, text, overwrite)


def _motion_of(source: Motion | Any, settings: Settings) -> Motion:
    if isinstance(source, Motion):
        return source
    if getattr(source, "type", "") != "ARMATURE":
        raise UsageError(f"{getattr(source, 'name', source)!r} is not an armature or a path")
    need_blender()
    from ..blender.capturing import take_of

    return perform_take(take_of(source, source.name), source.name, settings)


def transcribed(
    source: Path, target: Path, settings: Settings, detail: float | None = None
) -> tuple[str, list[Notice]]:
    """The text of a file in the notation of the `target`, and the warnings."""
    suffix, own = target.suffix.lower(), source.suffix.lower()
    if own in LABAN.suffixes and suffix in (".laban", ".lbn"):  # sign for sign
        format_of(source, text := read_text(source))
        return _as_laban(text, source, suffix, settings)
    # A script has no beats of its own, so the tempo is only the new score's.
    playing = replace(
        settings, is_literal=suffix == ".json", tempo=None if own == ".n" else settings.tempo
    )
    motion = performed(source, playing)
    return _from_motion(motion, target, settings.tempo, DETAIL if detail is None else detail)


def _from_motion(
    motion: Motion, target: Path, tempo: float | None, detail: float
) -> tuple[str, list[Notice]]:
    check_range("the detail", detail, 0, 1)
    suffix, source = target.suffix.lower(), Path(motion.source)
    known = motion.notices + unwritten(motion, suffix)
    if suffix == ".n":
        return script_text(motion), known
    if suffix == ".json":
        told = "a gesture keeps one dancer's arms, head and front, to the nearest sign"
        notices = [Notice(told, str(target), is_warning=False)] * (source.suffix.lower() != suffix)
        return gesture_text(motion, source.stem), known + notices
    text = score_text(
        motion, ".ben" if suffix == ".ben" else ".laban", tempo or tempo_of(motion), detail
    )
    if suffix != ".lbn":
        return text, known
    text, notices = _drawn(read_laban(text, str(target)))
    return text, known + notices


def _as_laban(text: str, source: Path, suffix: str, settings: Settings) -> tuple[str, list[Notice]]:
    score = read_laban_score(text, str(source), settings)
    score.tempo *= settings.pace(score.tempo)
    score.style = (settings.dance_style or score.style).lower()
    if settings.first or settings.length:
        score.notices.append(Notice("the whole score is converted", str(source)))
    return (laban_text(score), score.notices) if suffix == ".laban" else _drawn(score)


def _drawn(score: Score) -> tuple[str, list[Notice]]:
    text, labels = lbn_text(score)
    told = f"LED has no exact glyphs for {labels} of the signs, so they are written as labels"
    return text, score.notices + [Notice(told, score.source, is_warning=False)] * bool(labels)
