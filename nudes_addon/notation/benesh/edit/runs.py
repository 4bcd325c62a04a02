"""Which of a score's frames each typed frame stands for. A `do` line stands for all of its own."""

from collections.abc import Iterable
from dataclasses import replace

from ..model import Frame


def runs_of(frames: Iterable[Frame]) -> list[list[Frame]]:
    """Groups the frames that one `do` has made. Any other frame is a run by itself."""
    runs: list[list[Frame]] = []
    for frame in frames:
        if runs and frame.call and frame.call == runs[-1][0].call:
            runs[-1].append(frame)
        else:
            runs.append([frame])
    return runs


def typed_runs(frames: Iterable[Frame]) -> list[list[Frame]]:
    """Returns a run for each typed frame, so without those that a repeat dances again."""
    return runs_of(frame for frame in frames if not frame.is_repeated)


def as_typed(run: list[Frame]) -> Frame:
    """Returns the frame that a run ends in. A step's own legato is no line of the text."""
    return replace(run[-1], legato=0) if run[-1].call else run[-1]


def legato_line(frame: Frame) -> str:
    """Returns the line that begins the legato that leads to a frame."""
    return "legato arms" if frame.is_legato_of_arms else "legato"
