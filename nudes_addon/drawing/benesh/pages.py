"""A Benesh score as pages."""

from pathlib import Path

import numpy as np

from ...geometry.rotations import Y, about
from ...motion.motion import Motion
from ...notation.benesh.model import FACINGS, Score
from ..figure.sketch import figure_in_box
from ..floor_plan import Plan, plan_blocks
from ..marks import Mark, Page, Stroke, placed
from ..pages import MARGIN, PAPERS, add_blocks, numbered, title_page
from .staves import FRAME_WIDTH, NOTE_PITCH, NOTES_HEIGHT, Stave, systems_of

_SPACE = 3.3  # millimetres between the lines of a stave
_PLAN_HEIGHT = 90.0
# In spaces.
_BELOW = 3.6
_FIGURE_ROOM, _FIGURE_HEIGHT, _FIGURE_WIDTH = 7.4, 5.2, 5.7
_FIGURE_BOX = (1.3 * _FIGURE_WIDTH, _FIGURE_ROOM - 0.2)
_FIGURE_VIEW = np.radians(30)  # from behind, but far enough round to show depth


def pages_of(score: Score, paper: str, figures: list[Motion], plans: list[Plan]) -> list[Page]:
    """With each dancer's `figures`, a frame has one above it. Any floor `plans` come last."""
    width, height = PAPERS[paper]
    length = (width - 2 * MARGIN) / _SPACE
    systems = systems_of(score, length, _FIGURE_WIDTH if figures else FRAME_WIDTH)
    notes = NOTES_HEIGHT + NOTE_PITCH * max(
        stave.note_rows for system in systems for stave in system
    )
    above, below = _SPACE * (notes + _FIGURE_ROOM * bool(figures)), _SPACE * _BELOW
    title = score.title or Path(score.source).stem
    page, top = title_page(title, paper)
    pages = [page]

    def make_room(needed: float) -> None:
        nonlocal top
        if top - needed < MARGIN:
            pages.append(Page((width, height), []))
            top = height - MARGIN

    for system in systems:
        if system is not systems[0] and len(system) * (above + below) < height - 2 * MARGIN:
            make_room(len(system) * (above + below))
        for stave, own in zip(system, score.staves, strict=True):
            make_room(above + below if stave is not systems[0][0] else 0)
            drawn = _figures(stave, own, figures[own.number], notes) if figures else []
            pages[-1].marks.extend(placed(stave.marks + drawn, (MARGIN, top - above), _SPACE))
            if score.partners:  # a bracket joins the staves that are danced together
                start = top - (above - 4 * _SPACE) * (stave is system[0])
                ends = start, top - above - below * (stave is not system[-1])
                pages[-1].marks.append(Stroke([(MARGIN - 1.2, y) for y in ends], 0.7))
            top -= above + below
    add_blocks(pages, plan_blocks(plans, (width - 2 * MARGIN, _PLAN_HEIGHT)), MARGIN, top - 5)
    return numbered(pages, title)


def _figures(stave: Stave, score: Score, danced: Motion, floor: float) -> list[Mark]:
    """`danced` has a sample for each frame, and no parts but the dancer's."""
    marks = []
    for number, middle in stave.middles.items():
        frame = score.frames[number]
        facing = (FACINGS.index(frame.position.facing) + frame.veer + frame.skew) * np.pi / 4
        view = about(Y, _FIGURE_VIEW - facing)
        figure = figure_in_box(danced, number, view, _FIGURE_HEIGHT, _FIGURE_BOX)
        marks += placed(figure, (middle, floor))
    return marks
