"""Changes a score's text frame by frame, and leaves the rest of it as it was typed."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace

from ...motion.cues import LASTING
from ...problems import NudesError
from .notes import SIDED, mirrored_note, note_line
from .reader import read_score
from .score import LIMBS, UNWRITTEN, VERSION, LimbSigns, Place, Position, Score
from .travelling import KEYWORDS as TRAVELLING
from .writer import LEGS, UNITS, changed_units, lines_of, mirrored

_OPENERS = ("frame", "hold", "bar")
_BOUNDS = ("repeat", "dancer")
_TIMES = ("tempo", "beats", "comment")
NEW_SCORE = (
    f"benesh {VERSION}\ntitle New score\n\n"
    "frame\n  position first\n  position bras-bas\nbar 1\nhold 4\n"
)


def words_of(line: str) -> list[str]:
    return line.partition("*")[0].lower().split() or [""]


def _keyword(line: str) -> str:
    """A movement line has its own, such as `lhand via`."""
    words = words_of(line)
    return " ".join(words[:2]) if words[1:2] == ["via"] else words[0]


@dataclass(frozen=True)
class ScoreText:
    """`score` is one stave of what `text` says. Frames go by number, from 0."""

    text: str
    score: Score

    @classmethod
    def of(cls, text: str, source: str, stave: int = 0) -> "ScoreText":
        staves = read_score(text, source).staves
        return cls(text, staves[min(stave, len(staves) - 1)])

    def position(self, number: int) -> Position:
        return self.score.frames[number].position if number >= 0 else UNWRITTEN

    def with_position(self, number: int, position: Position, units: Collection[str] = UNITS) -> str:
        """Writes these units of it in a frame. Named positions go only if it is written whole."""
        lines, start, end = self.opened(number)
        is_whole = len(units) == len(UNITS)
        keywords = {word for unit in units for word in UNITS[unit]} | (
            {"position"} if is_whole else set()
        )
        body = [line for line in lines[start + 1 : end] if _keyword(line) not in keywords]
        if number and not any(_keyword(line) in ("position", *TRAVELLING) for line in body):
            units = set(units) & set(changed_units(position, self.position(number - 1)))
        lines[start + 1 : end] = body + [f"  {line}" for line in lines_of(position, units)]
        return "\n".join(lines)

    def with_lines(self, number: int, added: list[str]) -> str:
        """At the end of a frame, in place of its signs for the same parts."""
        lines, start, end = self.opened(number)
        keywords = {words_of(line)[0] for line in added}
        taken = {word for words in UNITS.values() if keywords & set(words) for word in words}
        body = [line for line in lines[start + 1 : end] if _keyword(line) not in taken]
        lines[start + 1 : end] = body + [f"  {line}" for line in added]
        return "\n".join(lines)

    def with_only(self, number: int, keywords: Collection[str], added: list[str]) -> str:
        """With these lines in a frame, in place of any that have these keywords."""
        lines, start, end = self.opened(number)
        body = [line for line in lines[start + 1 : end] if _keyword(line) not in keywords]
        lines[start + 1 : end] = [f"  {line}" for line in added] + body
        return "\n".join(lines)

    def with_mirrored(self, number: int) -> str:
        """A frame's position, and its lines for the fingers and the gaze, on the other side."""
        text = ScoreText.of(
            self.with_position(number, mirrored(self.position(number))),
            self.score.source,
            self.score.number,
        )
        notes = [each for each in self.score.frames[number].notes if each.kind in LASTING]
        lines = [note_line(mirrored_note(each)) for each in notes]
        return text.with_only(number, SIDED, lines)

    def with_sign(
        self, number: int, part: str, place: Place | None, contact: bool | None = None
    ) -> str:
        """None straightens an elbow or knee, or leaves a hand or foot as it was before."""
        limb = next(limb for limb, parts in LIMBS.items() if part in parts)
        position = self.position(number)
        signs, limbs = position.limbs[limb], dict(position.limbs)
        if part == LIMBS[limb][1]:
            limbs[limb] = replace(
                signs, joint=place, end=signs.end or (None if place else signs.joint)
            )
        elif place is None:
            limbs[limb] = self.position(number - 1).limbs[limb]
        else:
            contact = signs.contact if contact is None else contact
            limbs[limb] = LimbSigns(
                place, signs.joint, contact, signs.palm * (not contact), signs.flexed
            )
        unit = "legs" if limb in LEGS else limb
        return self.with_position(number, replace(position, limbs=limbs), [unit])

    def with_frames(self, number: int, frames: list[list[str]]) -> str:
        """After a frame. Each is its lines, beginning with `frame`."""
        lines, _, end = self.opened(number)
        lines[end:end] = [
            f"{'  ' * bool(n)}{line}" for frame in frames for n, line in enumerate(frame)
        ]
        return self.barred_again(lines)

    def without_frame(self, number: int) -> str:
        if not number:
            raise NudesError("the starting position cannot be deleted", self.score.source)
        lines, start, end = self.opened(number)
        lines[start:end] = [line for line in lines[start:end] if words_of(line)[0] in _TIMES[:2]]
        return self.barred_again(lines)

    def with_tempo(self, tempo: float) -> str:
        """Later changes of tempo keep their ratio to the first."""
        ratio, lines = tempo / self.score.frames[0].tempo, self.text.split("\n")
        first_move = next((f.line for f in self.score.frames[1:]), len(lines) + 1)
        for row, line in enumerate(lines):
            if (words := words_of(line))[0] == "tempo":
                scaled = float(words[1].replace(",", ".")) * ratio
                lines[row] = re.sub(r"[\d.,]+", f"{scaled:g}", line, count=1)
        before_bars = (line for line in lines[: first_move - 1])
        opening = [words_of(line)[0] for line in before_bars]
        if "tempo" not in opening[: opening.index("bar") if "bar" in opening else None]:
            lines.insert(opening.index("benesh") + 1, f"tempo {tempo:g}")
        return "\n".join(lines)

    def opened(self, number: int) -> tuple[list[str], int, int]:
        """The lines, and the rows of a frame's: its `frame` line, and the first after it."""
        lines, frames = self.text.split("\n"), self.score.frames
        if frames[number].is_repeated:
            message = "this frame is a repeat; change the one that it repeats, on this line"
            raise NudesError(message, self.score.source, frames[number].line)
        start = frames[number].line - 1
        if words_of(lines[start])[0] == "hold":
            held = [
                n
                for n, frame in enumerate(frames)
                if frame.line == start + 1 and not frame.is_repeated
            ]
            remark = "".join(lines[start].partition("*")[1:])
            lines[start : start + 1] = [f"frame {remark}".strip(), *["frame"] * (len(held) - 1)]
            start += held.index(number)
        end = next(
            (
                r
                for r in range(start + 1, len(lines))
                if words_of(lines[r])[0] in _OPENERS + _BOUNDS
            ),
            len(lines),
        )
        while not lines[end - 1].strip():
            end -= 1
        return lines, start, end

    def barred_again(self, lines: list[str]) -> str:
        """With the bar lines where the count of frames now puts them."""
        bare: list[str] = []
        ahead: list[str] | None = None  # what stood between a bar line and its frame
        for line in lines:
            keyword, *rest = words_of(line)
            if keyword == "bar":
                ahead = [line[line.index("*") :]] if "*" in line else []
                if bare and not bare[-1].strip():
                    bare.pop()
            elif keyword in _OPENERS:
                count = int(float(rest[0].replace(",", "."))) if keyword == "hold" and rest else 1
                opener = (
                    line
                    if keyword == "frame"
                    else f"frame {''.join(line.partition('*')[1:])}".strip()
                )
                bare, ahead = [*bare, opener, *(ahead or []), *["frame"] * (count - 1)], None
            elif keyword in _BOUNDS:
                bare = [*bare, *(ahead or []) * (keyword == "dancer"), line]
                ahead = None if keyword == "dancer" else ahead
            else:
                (bare if ahead is None else ahead).append(line)
        bare += ahead or []
        if not any(words_of(line)[0] == "bar" for line in lines):
            return "\n".join(lines)
        staves = read_score("\n".join(bare), self.score.source).staves
        for frame in reversed([frame for stave in staves for frame in stave.frames]):
            if frame.begins_bar and not frame.is_repeated:
                row = frame.line - 1
                while words_of(bare[row - 1]) == ["repeat"]:
                    row -= 1
                bare[row:row] = ["", f"bar {frame.bar + self.score.frames[0].bar}"]
        return "\n".join(bare)
