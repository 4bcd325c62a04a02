"""Writing a score in another notation."""

from dataclasses import replace
from pathlib import Path

from ..files import read_text, replacing
from ..notation.formats import LABAN, format_of, read_laban_score
from ..notation.laban.led.writing import lbn_text
from ..notation.laban.poses import gesture_text
from ..notation.laban.writer import laban_text
from ..notation.settings import Settings
from ..problems import Notice, UsageError, listed

WRITTEN = (".laban", ".lbn", ".json")


def transcribe(source: Path, target: Path, settings: Settings) -> list[Notice]:
    text = read_text(source)
    notation, suffix = format_of(source, text), target.suffix.lower()
    if suffix == ".json":
        motion = notation.perform(text, str(source), replace(settings, is_literal=True))
        written, notices = gesture_text(motion, source.stem), motion.notices
        if source.suffix.lower() != ".json":
            told = "a gesture keeps one dancer's arms, head and front, to the nearest sign"
            notices.append(Notice(told, str(target), is_warning=False))
    elif notation is LABAN:
        written, notices = _as_laban(text, source, suffix, settings)
    else:
        raise UsageError(f"only {listed(LABAN.suffixes)} can be written as {suffix!r}", str(source))
    with replacing(target) as scratch:
        scratch.write_text(written, encoding="utf-8")
    return notices


def _as_laban(text: str, source: Path, suffix: str, settings: Settings) -> tuple[str, list[Notice]]:
    score = read_laban_score(text, str(source), settings)
    score.tempo *= settings.pace(score.tempo)
    score.style = (settings.dance_style or score.style).lower()
    if settings.first or settings.length:
        score.notices.append(Notice("the whole score is converted", str(source)))
    if suffix == ".laban":
        return laban_text(score), score.notices
    written, labels = lbn_text(score)
    told = f"LED has no exact glyphs for {labels} of the signs, so they are written as labels"
    return written, score.notices + [Notice(told, str(source), is_warning=False)] * bool(labels)
