"""The Piece, which is all that a score says, in no notation."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...choreography.groups import SOLO, Group
from ...choreography.model import Choreography
from ...choreography.tempo import TempoMap
from ...motion.poses.dancer import Dancer
from ...problems import Notice
from ..text.cue_words import Note
from ..text.folder import Folder
from ..text.lines import plain
from ..text.margins import Margins
from ..text.remarks import Remark

TICKS = 12  # In a beat.
EXACT = 1.5  # Degrees. It is the precision that one score is written as another with.


def tick_of(beat: float) -> int:
    """Returns the nearest tick. Any time before the dance is its starting position."""
    return round(max(beat, 0) * TICKS)


class Reprise(NamedTuple):
    """A passage that is danced several times running.

    Attributes:
        start, length: The danced beat on which it first begins, and its beats.
        times: How often it is danced in all.
        is_mirrored: Whether each time is on the other side from the last.
        line: The line of the source that says so. It is 0 for one that is only seen in a recording.
        model: Which of the times, from 0, is written down to stand for them all.
    """

    start: float
    length: float
    times: int
    is_mirrored: bool = False
    line: int = 0
    model: int = 0

    @property
    def end(self) -> float:
        return self.start + self.times * self.length


@dataclass
class Role:
    """The part of one dancer, or of one group.

    Attributes:
        dance: What is danced, with its repeats written out.
        dancer: The figure that it is measured for.
        figure: That figure's name, if the score gives it.
        is_placed: Whether the source says where the dancer starts.
        notes: For the fingers and the face, each with the beat on which it begins.
        comments: The words that are shown with the dance.
        remarks: Those that are only for whoever reads the text.
        effort_lines: The lines of the source that give an Effort.
    """

    dance: Choreography
    dancer: Dancer
    name: str = ""
    figure: str = ""
    group: Group = SOLO
    is_placed: bool = True
    notes: list[tuple[float, Note]] = field(default_factory=list)
    comments: list[Remark] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    effort_lines: list[int] = field(default_factory=list)


@dataclass
class Piece:
    """A whole score.

    Attributes:
        time: The tempos and metres as they are written, by danced beats. If the first metre begins
            after beat 0, the beats before it are an upbeat.
        style: The name of a built-in style, or of a style's file.
        last_beat: The beat on which the last sign ends.
        margins: Its lead-out is always given.
        precision: The degrees by which a sign may be rounded.
        remarks: Those of the header.
        folder: It holds any files that the score names.
    """

    source: str
    title: str
    time: TempoMap
    style: str
    roles: list[Role]
    last_beat: float
    margins: Margins
    precision: float = EXACT
    reprises: list[Reprise] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)
    folder: Folder | None = None
    notices: list[Notice] = field(default_factory=list)

    @property
    def played(self) -> TempoMap:
        return self.margins.played(self.time)

    @property
    def upbeat(self) -> int:
        return int(self.time.metres[0][0])

    def lead_out_after(self, beat: float) -> float:
        """Returns the seconds that a score must go on for, if its last sign ends on this beat."""
        played = self.played
        rest = (self.margins.lead_out or 0) + played.seconds(self.last_beat) - played.seconds(beat)
        return max(round(rest, 4), 0.0)

    def name_of(self, role: int) -> str:
        """Returns what another dancer's sign calls that one by."""
        name = plain(self.roles[role].name)
        return name if name.isalpha() else str(role + 1)
