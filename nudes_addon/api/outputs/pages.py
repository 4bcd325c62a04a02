"""Printing a score."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...drawing.ballet import pages as ballet_pages
from ...drawing.benesh import pages as benesh_pages
from ...drawing.floor_plan import plans_of
from ...drawing.laban import pages as laban_pages
from ...drawing.marks import Page
from ...drawing.output.pdf import pdf_of, unprintable
from ...drawing.output.svg import svg_of
from ...drawing.pages import PAPERS
from ...files import remove_stale, replacing, write_series
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...notation.ballet.perform import exercise_of
from ...notation.benesh.model import Score as Stave
from ...notation.benesh.perform import perform_benesh, with_options
from ...notation.benesh.read.reader import read_score
from ...notation.formats import BALLET, LABAN, format_of, read_ballet
from ...notation.laban.read.reader import read_laban
from ...notation.laban.write.nearest import nearest_signs
from ...notation.stage.settings import Settings
from ...notation.transcribe.conversion import read_piece, written
from ...problems import Notice, UsageError, listed, quoted
from ..inputs.unused_options import unused_by

PRINTED = (".svg", ".pdf")
# The ways to print a ballet exercise. The first is the usual one.
NOTATIONS = {
    "words": "Its words and counts, with a figure for each count",
    "benesh": "Its Benesh stave, with the words above the signs",
    "laban": "Its nearest signs in Labanotation, with the words beside the signs",
}


class Layout(NamedTuple):
    paper: str
    draw_figure: bool
    floor_track: bool
    notation: str | None = None  # One of NOTATIONS, for an exercise.


def print_score(
    text: str, source: Path, target: Path, layout: Layout, settings: Settings
) -> list[Notice]:
    if layout.paper.upper() not in PAPERS:
        raise UsageError(f"unknown paper {layout.paper!r}; choose {listed(PAPERS)}")
    if not (notation := format_of(source, text)).is_score:
        raise UsageError("only a score can be printed", str(source))
    wanted = (layout.notation or "").lower()
    if wanted and wanted not in NOTATIONS:
        raise UsageError(f"unknown notation {layout.notation!r}; choose {listed(NOTATIONS)}")
    if notation is BALLET:
        draw = {"benesh": _exercise_stave, "laban": _exercise_staff}.get(wanted, _exercise_words)
    else:
        draw = _laban_pages if notation is LABAN else _benesh_pages
    pages, notices = draw(text, source, layout, settings)
    if notation is not BALLET and wanted not in ("", notation.name):
        notices += unused_by("a score that is not a ballet exercise", ["notation"], source)
    write = _write_pdf if target.suffix.lower() == ".pdf" else _write_svgs
    return notices + write(pages, target)


def _exercise_words(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    motion = BALLET.perform(text, str(source), settings)
    danced = exercise_of(motion)
    assert danced
    plans = plans_of(motion) if layout.floor_track else []
    return ballet_pages.pages_of(motion, danced, layout.paper.upper(), plans), motion.notices


def _exercise_stave(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    return _stave_pages(read_ballet(text, str(source), settings).score, layout, settings)


def _exercise_staff(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    motion = BALLET.perform(text, str(source), replace(settings, is_accompanied=False))
    signs, _ = written(read_piece(text, str(source), settings), ".laban")
    score = nearest_signs(read_laban(signs, str(source)))
    pages = laban_pages.pages_of(
        score, layout.paper.upper(), plans_of(motion), _dancers(motion, layout)
    )
    return pages, motion.notices


def _dancers(danced: Motion, layout: Layout) -> list[Motion]:
    """Returns the first dancer of each staff, if figures are to be drawn."""
    staves = sorted(set(danced.staves)) if layout.draw_figure else []
    return [danced.only(danced.dancers[danced.staves.index(stave)]) for stave in staves]


def _laban_pages(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    danced = LABAN.perform(text, str(source), replace(settings, first=None, length=None))
    pages = laban_pages.pages_of(
        danced.workings, layout.paper.upper(), plans_of(danced), _dancers(danced, layout)
    )
    if settings.first or settings.length:
        danced.notices.append(Notice("a Laban score is printed whole", str(source)))
    return pages, danced.notices


def _benesh_pages(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    whole = read_score(text, str(source), settings.folder_of(str(source)))
    return _stave_pages(whole, layout, settings)


def _stave_pages(
    whole: Stave, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    pace = settings.pace(whole.frames[0].tempo)
    for frame in (frame for stave in whole.staves for frame in stave.frames):
        frame.tempo = round(frame.tempo * pace, 2)
    score = with_options(whole, settings)
    # It is danced for its warnings too.
    danced = perform_benesh(score, replace(settings, fps=FRAMES_PER_SECOND), 1.0)
    staves = zip(_dancers(danced, layout), danced.workings, strict=False)
    figures = [dancer.at_frames(own.times) for dancer, own in staves]
    plans = plans_of(danced) if layout.floor_track or len(danced.dancers) > 2 else []
    unused = settings.unused_figure((each.figure for each in score.staves), whole.source)
    pages = benesh_pages.pages_of(score, layout.paper.upper(), figures, plans)
    return pages, danced.notices + unused


def _write_pdf(pages: list[Page], target: Path) -> list[Notice]:
    with replacing(target) as scratch:
        scratch.write_bytes(pdf_of(pages))
    if lost := unprintable(pages):
        return [Notice(f"the PDF's font lacks {quoted(lost)}; an SVG can show them", str(target))]
    return []


def _write_svgs(pages: list[Page], target: Path) -> list[Notice]:
    """A file holds one page, so later ones are numbered."""
    later = [target.with_stem(f"{target.stem}-{number}") for number in range(2, len(pages) + 1)]
    write_series(target, [target, *later], (svg_of(page).encode() for page in pages))
    remove_stale(target, [target, *later])
    names = listed((path.name for path in later), "and")
    return [Notice(f"the score goes on in {names}", str(target), is_warning=False)] if later else []
