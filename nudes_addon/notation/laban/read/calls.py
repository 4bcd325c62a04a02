"""Reads the signs that call ballet steps, and named positions."""

from functools import cached_property

from ...benesh.read.named_positions import named_position
from ...benesh.read.reader import StaveReader
from ...benesh.read.step_calls import StepCaller
from ...text.folder import Folder
from ...text.lines import Line, folded
from ...text.words import Reporter
from ..model import MAX_BEATS, MIRROR, Sign

_MIRROR_WORDS = (MIRROR, "mirrored")


class CallReader:
    """Without a `folder`, it checks no names, and a `do` that has no length takes one beat."""

    def __init__(self, reporter: Reporter, folder: Folder | None) -> None:
        self.reporter = reporter
        self.folder = folder

    def position(self, line: Line, beat: float) -> Sign:
        """The line is past its `position`."""
        line.keyword = "position"
        name, words, length = _parted(line)
        if len(name.split()) != 1:
            line.fail("`position` needs a name of one word, such as `arabesque-first`")
        if self.folder:
            named_position(line, name, self.folder)
        sign = Sign("position", words=words, text=folded(name), lines=(line.number,))
        return sign.at(beat, length or 1)

    def steps(self, line: Line, beat: float, metre: int) -> Sign:
        """The line is past its `do`. `metre` is the number of beats in its bar."""
        line.keyword = "do"
        text, words, length = _parted(line)
        if self.folder:
            self._caller.stave.reader.counter.beats = metre
            usual = self._caller.usual_beats(Line(line.number, f"do {text}", self.reporter))
            length = length or usual
        if not text:
            line.fail("`do` needs steps, as in `do glissade, assemblé for 2`")
        return Sign("do", words=words, text=text, lines=(line.number,)).at(beat, length or 1)

    @cached_property
    def _caller(self) -> StepCaller:
        assert self.folder
        return StepCaller(StaveReader(self.reporter, self.folder, [], []))


def _parted(line: Line) -> tuple[str, frozenset[str], float | None]:
    """Returns the rest of a line without any `mirror` and `for N` at its end, and then those."""
    typed = line.rest().split()
    words = frozenset[str]()
    length = None
    while typed:
        last = folded(typed[-1]).rstrip(",")
        is_length = "".join(typed[-2:-1]).lower() == "for" and not last[:1].isalpha()
        if last in _MIRROR_WORDS and not words:
            words = frozenset({MIRROR})
            del typed[-1]
        elif is_length and length is None:
            line.go_on_with(last)
            length = line.fraction("a number of beats", 0.001, MAX_BEATS)
            del typed[-2:]
        else:
            break
    return " ".join(typed).rstrip(","), words, length
