"""Makes a typed frame say what is wanted, by changing as few of its lines as will do.

What a frame's lines mean depends on what earlier frames carry over, and on each other. So no rule
here repeats the reader's: each trial is read, as a short score of its own, and compared.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace

from ....motion.cues import LASTING
from ....problems import NudesError
from ...text.remarks import split_remark
from ...text.typed_lines import keyword_of, words_in
from ..model import DIRECTIONS, FACINGS, LIMBS, UNWRITTEN, Frame, Move, Position, Travel
from ..read.cues import note_line
from ..write.writer import LEGS, UNITS, limb_lines, lines_of, mirrored
from .mirrored_lines import mirrored_line
from .origin import CLIPBOARD, Origin
from .typed_staves import TypedFrame, subject_of

# The lasting lines for the fingers and the eyes, as they are before any is written.
AT_REST = {"lfingers": "lfingers relaxed", "rfingers": "rfingers relaxed", "gaze": "gaze ahead"}
SIGNS = ("position", *(keyword for keywords in UNITS.values() for keyword in keywords))
DIRECTION_NAMES = {None: "place"} | {eighths: name for name, eighths in DIRECTIONS.items()}
_READ = (*SIGNS, "move", "turn", "travel")


@dataclass(frozen=True)
class State:
    """All that holds in a frame, whether it is written there or carried over."""

    position: Position = UNWRITTEN
    move: Move | None = None
    travel: Travel | None = None  # the last that was written
    lasting: dict[str, str] = field(default_factory=dict)  # lines, by the keywords of AT_REST

    def following(self, frame: Frame) -> "State":
        """Returns the state in the next frame of a score."""
        lines = [note_line(note) for note in frame.notes if note.kind in LASTING]
        lasting = self.lasting | {keyword_of(line): line for line in lines}
        return State(frame.position, frame.move, frame.travel or self.travel, lasting)

    def mirrored(self) -> "State":
        move = self.move
        if move and move.direction:
            move = move._replace(direction=-move.direction % 8)
        move = move and move._replace(aside=move.aside.conjugate())
        lines = [mirrored_line(line, CLIPBOARD) for line in self.lasting.values()]
        lasting = {keyword_of(line): line for line in lines}
        return State(mirrored(self.position), move, self.travel, lasting)


@dataclass(frozen=True)
class Context:
    """Where a frame stands: in which score, and after what."""

    origin: Origin
    before: State

    def read(self, lines: list[str]) -> State | None:
        """Returns the state that a frame's lines give here, or None if they cannot be danced."""
        before, position = self.before, self.before.position
        has_travel = any(subject_of(line) == "travel" for line in lines)
        if has_travel and before.travel:  # a curve's turn is added to the facing where it ends
            position = replace(position, facing=turned(position.facing, before.travel.curve))
        opening = ["frame", *lines_of(position)]
        if before.travel and before.travel.direction is not None:
            opening.append(f"travel {DIRECTION_NAMES[before.travel.direction]}")
        own = [line for line in lines if subject_of(line) in _READ]
        try:
            frame = self.origin.last_frame(*opening, "frame", *own)
        except NudesError:
            return None
        lasting = before.lasting | _lasting_in(lines)
        return State(frame.position, frame.move, frame.travel or before.travel, lasting)

    def after(self, frame: TypedFrame) -> "Context":
        return Context(self.origin, self.read(frame.body) or self.before)


def turned(facing: int, eighths: int) -> int:
    return FACINGS[(FACINGS.index(facing) + eighths) % 8]


def _lasting_in(lines: list[str]) -> dict[str, str]:
    lasting = dict[str, str]()
    for line in lines:
        keyword, rest = keyword_of(line), split_remark(line)[0].split()[1:]
        for each in ("lfingers", "rfingers") if keyword == "fingers" else (keyword,):
            if each in AT_REST:
                lasting[each] = " ".join([each, *rest])
    return lasting


def amend(frame: TypedFrame, context: Context, wanted: State, units: Collection[str]) -> None:
    """Gives a frame that has come from elsewhere what it had carried over there.

    That is these units of its position, the way that its step went, its fingers and its gaze.
    """
    follow_turn(frame, context)
    _amend_move(frame, context, wanted.move)
    if _sets_own_facing(frame, context):
        units = [unit for unit in units if unit != "facing"]
    amend_position(frame, context, wanted.position, units)
    own, carried = _lasting_in(frame.body), AT_REST | context.before.lasting
    for keyword, line in wanted.lasting.items():
        if keyword not in own and words_in(line) != words_in(carried[keyword]):
            frame.append(line)


def _sets_own_facing(frame: TypedFrame, context: Context) -> bool:
    """Whether a turn of some amount or a curve leaves no choice of facing."""
    travel = context.before.travel
    is_curving = (
        "curve" in frame.find("travel") if frame.find("travel") else travel and travel.curve
    )
    return bool(frame.find("turn")[2:] or (is_curving and not frame.find("turn")))


def follow_turn(frame: TypedFrame, context: Context) -> None:
    """Makes any `facing` line agree with the frame's turn, or with the curve that it is on."""
    if frame.find("facing") and _sets_own_facing(frame, context):
        turning = [line for line in frame.body if subject_of(line) in ("turn", "travel")]
        if state := context.read(turning):
            frame.put(f"facing {state.position.facing}")


def _amend_move(frame: TypedFrame, context: Context, wanted: Move | None) -> None:
    """A step with no direction goes by the `travel` in force, which may be another here."""
    words = frame.find("move")
    if not (words and wanted):
        return
    standing = replace(context, before=replace(context.before, position=UNWRITTEN))
    found = standing.read([line for line in frame.body if subject_of(line) in ("move", "travel")])
    if found and found.move and found.move.direction != wanted.direction:
        words.insert(1 if words[0] == "jump" else 2, DIRECTION_NAMES[wanted.direction])
        frame.put(" ".join(words))


def amend_position(
    frame: TypedFrame, context: Context, wanted: Position, units: Collection[str]
) -> None:
    """Gives the frame these units of the position. Its `position` lines stay, and are amended."""
    found = context.read(frame.body)
    # The legs come first, as a step or a jump cannot be read until they are right.
    for unit in sorted(units, key=lambda unit: unit != "legs"):
        lines = lines_of(wanted, [unit])
        if found and lines_of(found.position, [unit]) == lines:
            continue
        if not found and unit != "legs":
            return  # reading the whole score will tell the cause
        for trial in _trials(frame, unit, found.position if found else None, wanted):
            found = context.read(trial.body)
            if found and lines_of(found.position, [unit]) == lines:
                break
        frame.opener, frame.continues_hold = trial.opener, trial.continues_hold
        frame.body = trial.body


def _trials(
    frame: TypedFrame, unit: str, found: Position | None, wanted: Position
) -> Iterator[TypedFrame]:
    """Yields ways to write a unit, from the one that changes least to one that cannot fail."""
    lines = lines_of(wanted, [unit])
    ways = [(UNITS[unit], lines)]
    if found:
        ways[:0] = _lesser_ways(unit, found, wanted)
    for is_moved_last in (False, True):
        for subjects, written in ways:
            trial = frame.copy()
            trial.remove(set(subjects) - set(map(subject_of, written)))
            for line in written:
                trial.put(line)
            if is_moved_last:  # where no named position overrules them
                trial.body.sort(key=lambda line: subject_of(line) in subjects)
            yield trial


def _lesser_ways(
    unit: str, found: Position, wanted: Position
) -> list[tuple[tuple[str, ...], list[str]]]:
    """Returns the subjects to replace and their new lines, for less than the whole unit."""
    limbs = [limb for limb in (LEGS if unit == "legs" else [unit]) if limb in LIMBS]
    signs, whole, subjects = list[str](), list[str](), list[str]()
    for limb in limbs:
        was, now = (_lines_by_part(position, limb) for position in (found, wanted))
        signs += [part for part in LIMBS[limb] if was.get(part) != now.get(part)]
        if was != now:
            subjects += LIMBS[limb]
            whole += now.values()
    changed = [line for line in whole if subject_of(line) in signs]
    return [(tuple(signs), changed), (tuple(subjects), whole)] if signs else []


def _lines_by_part(position: Position, limb: str) -> dict[str, str]:
    return {keyword_of(line): line for line in limb_lines(limb, position.limbs[limb])}
