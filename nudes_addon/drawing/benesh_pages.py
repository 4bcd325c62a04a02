"""A Benesh score as pages."""

import textwrap
from pathlib import Path

import numpy as np

from ..geometry.ellipsoids import Ellipsoids
from ..geometry.rotations import Y, about
from ..motion.motion import Motion
from ..notation.benesh.score import FACINGS, Score
from .benesh_staves import FRAME_WIDTH, NOTE_PITCH, NOTES_HEIGHT, Stave, staves_of
from .marks import GREY, Mark, Page, Text, placed, text_width
from .sketch import sketch

PAPERS = {"A4": (210.0, 297.0), "LETTER": (215.9, 279.4)}
_MARGIN = 16.0
_SPACE = 3.3  # millimetres between the lines of a stave
_TITLE_SIZE = 6.0
# In spaces.
_BELOW = 3.6
_FIGURE_ROOM, _FIGURE_HEIGHT, _FIGURE_WIDTH = 7.4, 5.2, 5.7
_FIGURE_VIEW = np.radians(30)  # from behind, but far enough round to show depth


def pages_of(score: Score, paper: str, danced: Motion | None) -> list[Page]:
    """With the score as it is `danced`, each frame has the figure above it."""
    width, height = PAPERS[paper]
    staves = staves_of(
        score, (width - 2 * _MARGIN) / _SPACE, _FIGURE_WIDTH if danced else FRAME_WIDTH
    )
    notes = NOTES_HEIGHT + NOTE_PITCH * max(stave.note_rows for stave in staves)
    above = _SPACE * (notes + _FIGURE_ROOM * bool(danced))
    title = score.title or Path(score.source).stem
    letters = int((width - 2 * _MARGIN) / text_width("n", _TITLE_SIZE))
    pages, top = [Page((width, height), [])], height - _MARGIN
    for line in textwrap.wrap(title, letters, max_lines=4):
        pages[0].marks.append(Text((_MARGIN, top - _TITLE_SIZE), line, _TITLE_SIZE, bold=True))
        top -= 1.5 * _TITLE_SIZE
    for stave in staves:
        if top - above - _SPACE * _BELOW < _MARGIN and stave is not staves[0]:
            pages.append(Page((width, height), []))
            top = height - _MARGIN
        figures = _figures(stave, score, danced, notes) if danced else []
        pages[-1].marks.extend(placed(stave.marks + figures, (_MARGIN, top - above), _SPACE))
        top -= above + _SPACE * _BELOW
    for number, page in enumerate(pages if len(pages) > 1 else [], start=1):
        footer = f"{textwrap.shorten(title, 80)}, page {number} of {len(pages)}"
        page.marks.append(Text((_MARGIN, 0.6 * _MARGIN), footer, 2.6, GREY))
    return pages


def _figures(stave: Stave, score: Score, danced: Motion, floor: float) -> list[Mark]:
    """`danced` has a sample for each frame, and no parts but the dancer's."""
    scale = _FIGURE_HEIGHT / float(Ellipsoids(*(a[0] for a in danced.ellipsoids())).bounds()[1][1])
    marks = []
    for number, middle in stave.middles.items():
        centres, axes, sizes = (array[number] for array in danced.ellipsoids())
        shape = Ellipsoids(centres - centres.mean(axis=0) * (1, 0, 1), axes, sizes)
        facing = FACINGS.index(score.frames[number].position.facing) * np.pi / 4
        view = about(Y, _FIGURE_VIEW - facing)
        marks += placed(
            sketch(shape, danced.colours[0], view, 0.02 / scale), (middle, floor), scale
        )
    return marks
