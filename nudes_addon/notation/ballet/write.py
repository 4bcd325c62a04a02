"""Writes an exercise as a `.ben` text that dances the same, with no files of steps or positions.

Steps write their lines one upon another, and each acts at once. In a file, the lines of a frame act
together, and one that is wiped out gets a warning. So the text is read back and mended until it
gives the exercise's own positions.
"""

import re
from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate

from ...problems import Notice, NudesError
from ..benesh.model import LIMBS, STANCES, UNWRITTEN, Frame, LimbSigns, Position
from ..benesh.read.reader import read_score
from ..benesh.read.signs import KEYWORDS
from ..benesh.write.writer import LEGS, changed_units, limb_lines, lines_of
from ..text.folder import Folder, is_own_preset
from .model import Exercise

_MOST_READINGS = 20  # Two or three are usual. Each mends every fault that it can see.
_WIPED_LINE = re.compile(r"this replaces line (\d+) in the same frame")


@dataclass
class _TypedFrame:
    """One frame of the text.

    Attributes:
        frame: What it must be read as.
        before: The position in the frame before.
        opening: Its `frame` line, and any bar line before that.
        lines: The rest, without their indent.
        is_spelt_out: Whether its named positions have given way to single signs.
    """

    frame: Frame
    before: Position
    opening: list[str]
    lines: list[str]
    is_spelt_out: bool = False

    def text_lines(self) -> list[str]:
        return [*self.opening, *(f"  {line}" for line in self.lines)]

    def spell_out(self) -> bool:
        """Writes each sign that changes. Returns False if that has been done already."""
        if self.is_spelt_out:
            return False
        position = self.frame.position
        units = [unit for unit in changed_units(position, self.before) if unit != "legs"]
        kept = [line for line in self.lines if not _is_sign(line)]
        self.lines = [*kept, *lines_of(position, units), *self._leg_lines()]
        self.is_spelt_out = True
        return True

    def _leg_lines(self) -> list[str]:
        """A leg may keep its half of a sign for both feet, which no sign for one foot can give."""
        position = self.frame.position
        has_stepped = bool(self.frame.move and self.frame.move.side)
        moved = [leg for leg in LEGS if position.limbs[leg] != self.before.limbs[leg]]
        left, right = (position.limbs[leg].closed for leg in LEGS)
        if has_stepped or (moved and left and left == right):
            return lines_of(position, ["legs"])
        lines = []
        for leg in moved:
            signs = position.limbs[leg]
            if signs.closed and signs.rise is not None and self.before.limbs[leg].closed:
                lines.append(f"{LIMBS[leg][0]} stay {list(STANCES)[signs.rise]}")
                signs = LimbSigns(joint=signs.joint)
            lines += limb_lines(leg, signs)
        return lines


def benesh_text(
    exercise: Exercise, folder: Folder, style: str = "", figure: str = ""
) -> tuple[str, list[Notice]]:
    """Returns the text, and a warning if any frame of it could not be made exact.

    A `style` replaces the exercise's own, and a built-in `figure` dances it if it names none.
    """
    header, frames = _parted(exercise)
    if style:
        header = [*(line for line in header if not line.startswith("style ")), f"style {style}"]
    if figure and not exercise.score.figure:
        header.append(f"figure {figure}")

    # Without the user's own positions, each use of one is a fault, and so is spelt out.
    others = {name: text for name, text in folder.texts.items() if not is_own_preset(name)}
    bare_folder = replace(folder, texts=others, is_sealed=True)
    for _ in range(_MOST_READINGS):
        wiped, faulty = _faults(header, frames, bare_folder)
        for number, index in sorted(wiped, reverse=True):
            del frames[number].lines[index]
        spelt = [frames[number].spell_out() for number in faulty]
        if not (wiped or any(spelt)):
            break
    message = "the Benesh score has not quite the same signs for this step"
    lines = sorted({frames[number].frame.line for number in faulty})
    return _text(header, frames), [Notice(message, exercise.score.source, line) for line in lines]


def _paced(line: str, pace: float) -> str:
    keyword, _, value = line.partition(" ")
    if keyword != "tempo" or pace == 1:
        return line
    return f"tempo {float(value) * pace:g}"


def _parted(exercise: Exercise) -> tuple[list[str], list[_TypedFrame]]:
    """Returns the header's lines, and the frames."""
    header: list[str] = []
    typed: list[_TypedFrame] = []
    for written in exercise.stave_text.rstrip("\n").split("\n"):
        line = _paced(written.strip(), exercise.pace)
        if line.partition(" ")[0] == "frame":
            frame = exercise.score.frames[len(typed)]
            before = typed[-1].frame.position if typed else UNWRITTEN
            bar_line = ["", f"bar {frame.bar}"] if frame.begins_bar else []
            typed.append(_TypedFrame(frame, before, [*bar_line, line], []))
        elif not typed:
            header.append(line)
        else:
            own = typed[-1].lines
            if _is_sign(line) and line in own:
                own.remove(line)
            own.append(line)
    return header, typed


def _is_sign(line: str) -> bool:
    keyword, *words = line.split()
    return keyword == "position" or (keyword in KEYWORDS and words[:1] != ["via"])


def _text(header: list[str], frames: list[_TypedFrame]) -> str:
    return "\n".join([*header, "", *(line for each in frames for line in each.text_lines())]) + "\n"


def _faults(
    header: list[str], frames: list[_TypedFrame], folder: Folder
) -> tuple[set[tuple[int, int]], set[int]]:
    """Reads the text back. Returns the lines that are wiped out, and the frames that are wrong.

    A line is given by its frame's number, and its index in that frame's `lines`.
    """
    sizes = (len(each.opening) + len(each.lines) for each in frames[:-1])
    first_lines = list(accumulate(sizes, initial=len(header) + 2))

    def frame_at(line: int | None) -> int:
        return max(bisect_right(first_lines, line or 0) - 1, 0)

    try:
        score = read_score(_text(header, frames), str(folder.path / "exercise.ben"), folder)
    except NudesError as error:
        return set(), {frame_at(each.line) for each in (error, *error.others)}

    # A wrong sign is carried over, so only the first frame of a run is to blame.
    is_right = [
        read.position == typed.frame.position
        for read, typed in zip(score.frames, frames, strict=True)
    ]
    was_right = [True, *is_right]
    faulty = {number for number, right in enumerate(is_right) if was_right[number] and not right}
    wiped = set()
    for notice in score.notices:
        if found := _WIPED_LINE.match(notice.message):
            number = frame_at(int(found[1]))
            wiped.add((number, int(found[1]) - first_lines[number] - len(frames[number].opening)))
    return wiped, faulty
