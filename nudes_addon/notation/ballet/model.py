"""An Exercise: its header, and the stave that its words come to."""

from dataclasses import dataclass, field

from ..benesh.model import Score
from ..steps.dancing.performer import Danced
from ..steps.vocabulary import School
from ..text.music_lines import Metre

VERSION = 1  # of the text
_USUAL_TEMPOS = {2: 100.0, 3: 138.0, 4: 96.0}  # By the beats in a bar.


@dataclass
class Header:
    """What stands before the steps.

    Attributes:
        tempo: Beats a minute, if it is written.
        pace: What a word such as `andante` makes of the usual tempo, if none is written.
        counts_per_bar: If it is written. Otherwise a count is a beat, or in a quick waltz a bar.
        stave_lines: The lines that are the stave's own, such as `figure` and `music`, by number.
    """

    title: str = ""
    metre: Metre | None = None
    tempo: float | None = None
    school: School | None = None
    pace: float = 1.0
    counts_per_bar: float | None = None
    stave_lines: list[tuple[int, str]] = field(default_factory=list)

    @property
    def beats(self) -> int:
        return (self.metre or Metre()).beats

    @property
    def first_tempo(self) -> float:
        is_compound = self.metre is not None and self.metre.beats != self.metre.upper
        usual = _USUAL_TEMPOS.get(4 if is_compound else self.beats, _USUAL_TEMPOS[4])
        return self.tempo or round(self.pace * usual)


@dataclass
class Exercise:
    """A text that has been read.

    Attributes:
        score: The Benesh stave that it comes to. Its frames have the lines of the words.
        stave_text: The same stave as the text of a `.ben` file.
        count_beats: The beats in one count.
        danced: Each call of a step, in the order of time.
        upbeat: The beats that are put in before count 1, for the plié before a first jump.
        start_words: Those of the start line, after its keyword.
        pace: The factor on each tempo that an option asks for. The stave has the written tempos.
    """

    header: Header
    score: Score
    stave_text: str
    count_beats: float
    danced: list[Danced]
    upbeat: int = 0
    start_words: str = ""
    pace: float = 1.0
