"""Writes a score in another notation, without dancing it."""

from dataclasses import replace
from pathlib import Path

from ...problems import Notice
from ..benesh.perform import with_options
from ..benesh.piece import piece_of_staves
from ..benesh.read.reader import read_score
from ..benesh.write.piece_writer import BeneshWriter
from ..eshkol_wachman.write import ewmn_text
from ..formats import BALLET, LABAN, read_ballet, read_laban_score
from ..laban.model import Score
from ..laban.piece import piece_of_score, with_remarks
from ..laban.read.reader import read_laban
from ..laban.write.piece_writer import LabanWriter
from ..laban.write.writer import laban_text
from ..led.write.writer import lbn_text
from ..piece.model import Piece
from ..piece.writing import READINGS
from ..stage.settings import Settings
from ..text.remarks import Remark

NOTATIONS = (".ben", ".laban", ".lbn", ".ewmn")  # The endings that a Piece can be written with.


def read_piece(text: str, source: str, settings: Settings) -> Piece:
    """Reads a score in any notation, by its name's ending."""
    suffix = Path(source).suffix.lower()
    if suffix in LABAN.suffixes:
        return piece_of_score(read_signs(text, source, settings), settings)
    if suffix in BALLET.suffixes:
        return _piece_of_exercise(text, source, settings)
    score = read_score(text, source, settings.folder_of(source))
    pace = settings.pace(score.frames[0].tempo)
    return piece_of_staves(with_options(score, settings), text, settings, pace)


def read_signs(text: str, source: str, settings: Settings) -> Score:
    """Reads any file that is a Laban score, with the remarks of one that is typed."""
    score = read_laban_score(text, source, settings)
    is_typed = Path(source).suffix.lower() in (".laban", ".ewmn")
    return with_remarks(score, text) if is_typed else score


def _piece_of_exercise(text: str, source: str, settings: Settings) -> Piece:
    """Each step's words become a comment on the beat where it begins."""
    exercise = read_ballet(text, source, settings)
    score = with_options(exercise.score, settings)
    piece = piece_of_staves(score, text, settings, settings.pace(score.frames[0].tempo))
    first, last = score.frames[0].beat, score.frames[-1].beat
    calls = [call for call in exercise.danced if call.end > first and call.start < last]
    piece.roles[0].comments = [Remark(max(e.start - first, 0), e.words, e.line) for e in calls]
    return replace(piece, title=exercise.header.title or piece.title)


def written(piece: Piece, suffix: str, readings: int = READINGS) -> tuple[str, list[Notice]]:
    """Returns its text for one of the NOTATIONS, and a notice of all that is not carried over."""
    if suffix == ".ben":
        return BeneshWriter(piece).written(readings)
    text, notices = LabanWriter(piece, by_links=suffix == ".ewmn").written(readings)
    if suffix == ".laban":
        return text, notices
    score = with_remarks(read_laban(text, piece.source), text)
    text, more = signs_written(score, suffix)
    # The lines of those signs are of a text that the user never sees.
    return text, notices + [replace(each, line=None) for each in more]


def signs_written(score: Score, suffix: str) -> tuple[str, list[Notice]]:
    """Returns a Laban score's text, sign for sign, for any of the NOTATIONS but Benesh."""
    if suffix == ".laban":
        return laban_text(score), []
    if suffix == ".ewmn":
        return ewmn_text(score)
    text, labels = lbn_text(score)
    told = f"LED has no exact glyphs for {labels} of the signs, so they are written as labels"
    notices = [Notice(told, score.source, is_warning=False)] * bool(labels)
    remarks = [*score.remarks, *(each for staff in score.staffs for each in staff.remarks)]
    left_out = "LED cannot say this remark, so it is left out"
    return text, notices + [Notice(left_out, score.source, e.line, False) for e in remarks]
