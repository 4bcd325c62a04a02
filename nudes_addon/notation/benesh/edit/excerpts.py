"""Frames that are taken out of one score to be put in another: by Copy, Paste, Store and Recall.

An excerpt is its frames' typed lines, and what held in each. Where it is put, it gains lines only
for what it had carried over and does not find there. The tempo and the metre belong to the music,
and stay behind.

As a text it is a score of its own, whose starting position is the frame that led in to it.
"""

from dataclasses import dataclass, replace

from ....body.humanoid import PART_ROLES
from ....problems import NudesError
from ...text.lines import plain
from ...text.remarks import split_remark
from ...text.typed_lines import is_remark, keyword_of, remark_alone, reworded, words_in
from ..model import RHYTHMS, UNWRITTEN, VERSION, Frame, Position
from ..write.writer import UNITS, lines_of
from .bar_lines import with_bars_right
from .editor import ScoreText
from .frame_lines import AT_REST, DIRECTION_NAMES, SIGNS, Context, State, amend, turned
from .mirrored_lines import mirrored_line
from .origin import CLIPBOARD, Origin
from .runs import legato_line
from .typed_staves import TypedFrame, TypedStave, subject_of, text_of

_BODY = [unit for unit in UNITS if unit not in ("facing", "turnout")]
_LEAD_IN = "Lead-in, which is not recalled"  # the comment that marks one
_ARRIVALS = ("move", "turn")  # what a starting position cannot have
# A paste leaves these, as they are words for the reader or bear on other frames too.
_OUTLAST_PASTE = ("", "comment", "tempo", "beats", "legato", "travel", "barre")


@dataclass(frozen=True)
class Excerpt:
    frames: list[TypedFrame]
    states: list[State]  # what holds in each
    lead_in: State

    @classmethod
    def of(
        cls, text: ScoreText, first: int, count: int = 1, posed: Position | None = None
    ) -> "Excerpt":
        """Takes frames as they are danced, so a repeat or a `do` is written out.

        `posed` stands in for the first one's position.
        """
        danced = text.score.frames[first : first + count]
        frames = _typed_copies(text, first, len(danced))
        legatos = [0, *(frame.legato for frame in danced[1:]), 0]
        for index, frame in enumerate(frames):
            onward = danced[min(index + 1, len(danced) - 1)]
            frame.set_legato(legatos[index], legatos[index + 1], legato_line(onward))
        if frames[1:]:
            _share_curves(frames, text, first)
        lead_in, start, *later = text.states[first : first + 1 + count]
        # The part of a curve that lies behind is taken into the facing, to the nearest point.
        veer = round(text.score.frames[first - 1].veer) if first else 0
        travel = lead_in.travel if _moves_before_travel(danced) else None
        lead_in = replace(_turned(lead_in, veer), travel=travel and travel._replace(curve=0))
        start = replace(start, position=posed or start.position)
        start = start if danced[0].travel else _turned(start, veer)
        states = [_without_partners(start), *(replace(state, lasting={}) for state in later)]
        return cls(frames, states, _without_partners(lead_in))

    @classmethod
    def read(cls, text: str, origin: Origin) -> "Excerpt":
        # The dancer that a gaze names is looked for in the score that the excerpt is put in.
        lines = ["" if _names_a_dancer(line) else line for line in text.split("\n")]
        score = origin.read("\n".join(lines))
        has_lead_in = score.frames[0].comments == [_LEAD_IN] and len(score.frames) > 1
        return cls.of(ScoreText(text, score, origin.folder), int(has_lead_in), len(score.frames))

    @property
    def is_position(self) -> bool:
        """Whether it is one frame that could be a score's starting position."""
        return len(self.frames) == 1 and not any(map(self.frames[0].find, _ARRIVALS))

    def text(self, title: str, has_lead_in: bool = True) -> str:
        """Without a lead-in, which only a position can do without, it may face any way."""
        frames = [frame.copy() for frame in self.frames]
        opening = [_lead_in_frame(self.lead_in)] if has_lead_in else []
        context = Context(CLIPBOARD, State())
        context = context.after(opening[0]) if opening else context
        units = [*_BODY, "turnout"]
        self.fit(frames, context, [*units, "facing"] if opening else units, units)
        frames[:0] = opening
        frames[0].above[:0] = [f"benesh {VERSION}", f"title {plain(title)}", ""]
        return text_of([TypedStave(frames, TypedFrame(above=[""]))])

    def mirrored(self) -> "Excerpt":
        frames = [frame.copy() for frame in self.frames]
        for frame in frames:
            frame.body = [mirrored_line(line, CLIPBOARD) for line in frame.body]
        states = [state.mirrored() for state in self.states]
        return Excerpt(frames, states, self.lead_in.mirrored())

    def fit(
        self, frames: list[TypedFrame], context: Context, first_units: list[str], units: list[str]
    ) -> State:
        """Amends copies of its frames to dance as they did, and returns the state in the last."""
        for index, (frame, state) in enumerate(zip(frames, self.states, strict=True)):
            amend(frame, context, state, units if index else first_units)
            context = context.after(frame)
        return context.before


def copied(text: ScoreText, number: int) -> str:
    """Returns one frame as a text for `with_pasted`."""
    return Excerpt.of(text, number).text("A copied frame")


def with_pasted(text: ScoreText, number: int, copy: str) -> str:
    """Returns the text with a frame that dances as the copied one did."""
    if keyword_of(copy.partition("\n")[0]) != "benesh":  # an older .blend holds only the signs
        copy = f"benesh {VERSION}\nframe\n{copy}"
    excerpt = Excerpt.read(copy, CLIPBOARD)
    staves, frame = text.opened(number)
    subjects = set(map(subject_of, frame.body)) - set(_OUTLAST_PASTE)
    _merge(frame, excerpt.frames[0], subjects, is_start=not number)
    wanted, units = excerpt.states[0], [*_BODY, "facing", "turnout"]
    if wanted.position.turnout is None and text.position(number).turnout is not None:
        turnout = text.score.dance_style.turnout
        wanted = replace(wanted, position=replace(wanted.position, turnout=turnout))
    amend(frame, text.context(number), replace(wanted, lasting=AT_REST | wanted.lasting), units)
    return text.checked(staves, number, "the frame does not fit between its neighbours")


def with_recalled(text: ScoreText, number: int, excerpt: Excerpt) -> str:
    """Returns the text with a pose in that frame, or a phrase after it."""
    if excerpt.frames[1:]:
        return _with_phrase(text, number, excerpt)
    staves, frame = text.opened(number)
    signs = set(SIGNS) - {"facing", "turnout"}
    _merge(frame, excerpt.frames[0], signs, is_start=not number)
    amend(frame, text.context(number), excerpt.states[0], _units_of(excerpt))
    return text_of(staves)


def _with_phrase(text: ScoreText, number: int, excerpt: Excerpt) -> str:
    staves, stave = text.typed()
    number = text.end_of_call(number)
    index, frames = text.place(number) + 1, [frame.copy() for frame in excerpt.frames]
    later = text.written[index:]
    rhythm = "".join(words_in(frames[0].opener)[1:])
    if 0 < RHYTHMS.get(rhythm, 0) <= RHYTHMS[text.score.frames[number].rhythm]:
        frames[0].opener = reworded(frames[0].opener, ["frame"])
    if later and later[0].legato:  # the score's own legato spans the phrase
        for frame in frames:
            frame.remove(["legato"])
    context = text.context(number + 1)
    travel = context.before.travel
    last = excerpt.fit(frames, context, _units_of(excerpt), _BODY)
    if last.travel != travel and _moves_before_travel(later):
        direction = travel.direction if travel else None
        stave[index].put(f"travel {'none' if direction is None else DIRECTION_NAMES[direction]}")
    stave.frames[index:index] = frames
    return with_bars_right(staves, text.score, text.origin)


def _units_of(excerpt: Excerpt) -> list[str]:
    """What a pose or a phrase begins with. It may face any way, unless it has a `facing` line."""
    units = list(_BODY)
    if any(frame.find("facing") for frame in excerpt.frames):
        units.append("facing")
    if excerpt.states[0].position.turnout is not None:
        units.append("turnout")
    return units


def _moves_before_travel(frames: list[Frame]) -> bool:
    """Whether any step of these frames would go by a `travel` line that came before them."""
    first = next((frame for frame in frames if frame.move or frame.travel), None)
    return first is not None and not first.travel


def _merge(frame: TypedFrame, incoming: TypedFrame, subjects: set[str], is_start: bool) -> None:
    """Puts a frame's lines in another, in place of those on the same subjects and on these.

    The remarks and the comments of both are kept, each once.
    """
    lines = [line for line in incoming.body if not (is_start and subject_of(line) in _ARRIVALS)]
    remarks = {_remark_of(line) for line in [frame.opener, *lines]}
    if _remark_of(incoming.opener) not in remarks | {""}:
        lines.insert(0, incoming.indent + _remark_of(incoming.opener))
        remarks.add(_remark_of(incoming.opener))
    replaced = (subjects | set(map(subject_of, lines))) - {"", "comment"}
    if "fingers" in replaced:
        replaced |= {"lfingers", "rfingers"}
    same = {line.strip() for line in lines}
    kept, row = list[str](), None
    for line in frame.body:
        if subject_of(line) not in replaced and line.strip() not in same:
            kept.append(line)
            continue
        if _remark_of(line) not in remarks:
            kept += remark_alone(line)
        row = len(kept)
    frame.body = kept
    frame.insert(len(kept) if row is None else row, lines)
    _part_fingers(frame)


def _part_fingers(frame: TypedFrame) -> None:
    """A line for both hands is left to the other hand, where one has been given its own."""
    for own, other in (("lfingers", "rfingers"), ("rfingers", "lfingers")):
        if frame.find("fingers") and frame.find(own):
            row = list(map(keyword_of, frame.body)).index("fingers")
            line = frame.body[row]
            if frame.find(other):
                frame.remove(["fingers"])
            else:
                frame.body[row] = reworded(line, [other, *words_in(line)[1:]])


def _remark_of(line: str) -> str:
    return split_remark(line)[1].strip()


def _names_a_dancer(line: str) -> bool:
    words = words_in(line)
    return words[:2] == ["gaze", "at"] and not (len(words) == 3 and words[2] in PART_ROLES)


def _typed_copies(text: ScoreText, first: int, count: int) -> list[TypedFrame]:
    """Returns the lines of danced frames, without those that mean nothing in another score."""
    stave, frames = text.typed()[1], []
    order = text.order[first : first + count]
    for number, (index, is_mirrored) in enumerate(order, first):
        frame = stave[index].copy()
        if frame.is_call:
            frame = _called_frame(text, number, frame)
        frame.gather()
        frame.above = [line for line in frame.above if is_remark(line) and index and count > 1]
        frame.continues_hold &= number > first
        left_out = ["tempo", "beats"]
        if count == 1:  # a legato is between frames
            left_out.append("legato")
        if text.score.frames[number].is_repeated:  # a comment is told the first time only
            left_out.append("comment")
        frame.body = [line for line in frame.body if keyword_of(line) not in left_out]
        if is_mirrored:
            frame.body = [mirrored_line(line, text.origin) for line in frame.body]
        if text.score.frames[number].call:
            frame.body[:0] = _step_lines(text.score.frames[number], frame.indent)
        frame.body = [kept for line in frame.body for kept in _portable(line)]
        frames.append(frame)
    if count == 1:
        frames[0].opener = reworded(frames[0].opener, ["frame"])
    return frames


def _called_frame(text: ScoreText, number: int, call: TypedFrame) -> TypedFrame:
    """Returns a frame for one that a `do` has made. The last has the lines that follow the `do`."""
    rhythm = text.score.frames[number].rhythm
    opener = "frame" if rhythm == "pulse" else f"frame {rhythm}"
    body = call.body if number == text.end_of_call(number) else []
    return TypedFrame(opener, body, indent=call.indent)


def _step_lines(frame: Frame, indent: str) -> list[str]:
    """Returns what a step has written in a frame, but for the signs, which `amend` works out."""
    left_out = {*SIGNS, "legato"} - {"facing"}
    return [indent + line for line in frame.step_lines if subject_of(line) not in left_out]


def _portable(line: str) -> list[str]:
    """A position of the score's own is left out, and `amend` writes its signs."""
    if keyword_of(line) == "position":
        try:
            CLIPBOARD.last_frame(line)
        except NudesError:
            return remark_alone(line)
    return [line]


def _share_curves(frames: list[TypedFrame], text: ScoreText, first: int) -> None:
    """A curve that is cut short turns as far as the steps that are left of it did."""
    danced = text.score.frames[first : first + len(frames)]
    starts = [index for index, frame in enumerate(danced) if frame.travel or not index]
    for start, stop in zip(starts, [*starts[1:], len(danced)], strict=True):
        travel = text.states[first + start + 1].travel
        if not (travel and travel.curve):
            continue
        before = 0.0 if danced[start].travel else text.score.frames[first - 1].veer
        eighths = round(danced[stop - 1].veer) - round(before)
        if eighths != travel.curve or not danced[start].travel:
            curve = f" curve {'right' if eighths > 0 else 'left'} {abs(eighths) / 8:g}"
            frames[start].put(
                f"travel {DIRECTION_NAMES[travel.direction]}{curve if eighths else ''}"
            )


def _turned(state: State, eighths: int) -> State:
    facing = turned(state.position.facing, eighths)
    return replace(state, position=replace(state.position, facing=facing))


def _without_partners(state: State) -> State:
    """A gaze at another dancer that was only carried over may have no dancer to go to."""
    lasting = {key: line for key, line in state.lasting.items() if not _names_a_dancer(line)}
    return replace(state, lasting=lasting)


def _lead_in_frame(state: State) -> TypedFrame:
    position = state.position
    if not any(position.bearing()):  # a score cannot land from a jump that it never began
        position = replace(position, limbs=UNWRITTEN.limbs)
    lines = [f"comment {_LEAD_IN}", *lines_of(position), *state.lasting.values()]
    if state.travel and state.travel.direction is not None:
        lines.append(f"travel {DIRECTION_NAMES[state.travel.direction]}")
    frame = TypedFrame()
    for line in lines:
        frame.append(line)
    return frame
