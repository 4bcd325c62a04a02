"""Printing a score."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...drawing.benesh import pages as benesh_pages
from ...drawing.laban import pages as laban_pages
from ...drawing.marks import Page
from ...drawing.output.pdf import pdf_of, unprintable
from ...drawing.output.svg import svg_of
from ...drawing.pages import PAPERS
from ...files import remove_stale, replacing, write_series
from ...motion.company import floor_tracks
from ...motion.motion import FRAMES_PER_SECOND
from ...notation.benesh.perform import perform_benesh, with_options
from ...notation.benesh.read.reader import read_score
from ...notation.formats import LABAN, format_of
from ...notation.stage.settings import Settings
from ...problems import Notice, UsageError, listed, quoted

PRINTED = (".svg", ".pdf")


class Layout(NamedTuple):
    paper: str
    draw_figure: bool
    floor_track: bool


def print_score(
    text: str, source: Path, target: Path, layout: Layout, settings: Settings
) -> list[Notice]:
    if layout.paper.upper() not in PAPERS:
        raise UsageError(f"unknown paper {layout.paper!r}; choose {listed(PAPERS)}")
    if not (notation := format_of(source, text)).is_score:
        raise UsageError("only a score can be printed", str(source))
    draw = _laban_pages if notation is LABAN else _benesh_pages
    pages, notices = draw(text, source, layout, settings)
    write = _write_pdf if target.suffix.lower() == ".pdf" else _write_svgs
    return notices + write(pages, target)


def _laban_pages(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    danced = LABAN.perform(text, str(source), replace(settings, first=None, length=None))
    pages = laban_pages.pages_of(danced.workings, layout.paper.upper(), floor_tracks(danced))
    if layout.draw_figure or settings.first or settings.length:
        danced.notices.append(
            Notice("a Laban score is printed whole, with no figures", str(source))
        )
    return pages, danced.notices


def _benesh_pages(
    text: str, source: Path, layout: Layout, settings: Settings
) -> tuple[list[Page], list[Notice]]:
    whole = read_score(text, str(source), settings.folder_of(str(source)))
    pace = settings.pace(whole.frames[0].tempo)
    for frame in (frame for stave in whole.staves for frame in stave.frames):
        frame.tempo = round(frame.tempo * pace, 2)
    score = with_options(whole, settings)
    # It is danced for its warnings too.
    danced = perform_benesh(score, replace(settings, fps=FRAMES_PER_SECOND), 1.0)
    figures = [
        danced.only(parts).at_frames(own.times)
        for parts, own in zip(danced.dancers, danced.workings, strict=True)
        if layout.draw_figure
    ]
    tracks = floor_tracks(danced) if layout.floor_track else []
    unused = settings.unused_figure((each.figure for each in score.staves), str(source))
    pages = benesh_pages.pages_of(score, layout.paper.upper(), figures, tracks)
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
