"""Changes a score's text frame by frame, and leaves the rest of it as it was typed."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NoReturn

from ....problems import NudesError
from ...text.folder import Folder
from ...text.typed_lines import (
    indent_of,
    is_remark,
    keyword_of,
    number_in,
    remark_alone,
    reworded,
    words_in,
)
from ..model import (
    LIMBS,
    STANCES,
    TRUNK,
    UNWRITTEN,
    VERSION,
    Frame,
    LimbSigns,
    Place,
    Position,
    Score,
)
from ..write.writer import LEGS, UNITS
from .bar_lines import with_bars_right
from .frame_lines import AT_REST, SIGNS, Context, State, amend, amend_position, follow_turn
from .mirrored_lines import mirrored_line
from .origin import Origin
from .runs import as_typed, legato_line, runs_of, typed_runs
from .typed_staves import TypedFrame, TypedStave, subject_of, text_of, typed_staves

NEW_SCORE = (
    f"benesh {VERSION}\ntitle New score\n\n"
    "frame\n  position first\n  position bras-bas\n\nbar 1\nhold 4\n"
)
# A position that no sign gives by chance, to show which parts some lines leave alone.
_ODD_POSITION = Position(
    {
        **{limb: LimbSigns(Place(1, 0.123, 2.345)) for limb in ("larm", "rarm")},
        **{limb: LimbSigns(Place(1, 0.123, STANCES["flat"])) for limb in LEGS},
    },
    dict.fromkeys(TRUNK, (1.23, 1.23, 1.23)),
    facing=3,
    turnout=1.23,
)


@dataclass(frozen=True)
class ScoreText:
    """`score` is one stave of what `text` says. Frames go by number, from 0, as they are danced.

    Each `with_` method returns the text after one edit.
    """

    text: str
    score: Score
    folder: Folder | None = None  # which holds the score's own positions

    @classmethod
    def of(
        cls, text: str, source: str, stave: int = 0, folder: Folder | None = None
    ) -> "ScoreText":
        staves = Origin(source, folder).read(text).staves
        return cls(text, staves[min(stave, len(staves) - 1)], folder)

    @property
    def origin(self) -> Origin:
        return Origin(self.score.source, self.folder)

    def position(self, number: int) -> Position:
        return self.score.frames[number].position if number >= 0 else UNWRITTEN

    @cached_property
    def states(self) -> list[State]:
        """What holds before each frame, and then in the last."""
        return list(accumulate(self.score.frames, State.following, initial=State()))

    @cached_property
    def written(self) -> list[Frame]:
        """The frames without those that a repeat dances again, one for each typed frame."""
        return [as_typed(run) for run in typed_runs(self.score.frames)]

    @cached_property
    def order(self) -> list[tuple[int, bool]]:
        """Each frame's index among the typed ones, and whether a repeat mirrors it."""
        runs = runs_of(self.score.frames)
        order: list[tuple[int, bool]] = []
        starts: list[int] = []
        indices = iter(range(len(self.written)))
        for number, run in enumerate(runs):
            if not run[0].is_repeated:
                starts += [number] * run[0].opens
                order.append((next(indices), False))
            for times, mirror in run[-1].closes:
                once = order[starts.pop() :]
                for time in range(1, times):
                    order += [(index, side != (mirror and time % 2 == 1)) for index, side in once]
        return [entry for entry, run in zip(order, runs, strict=True) for _ in run]

    def context(self, number: int) -> Context:
        return Context(self.origin, self.states[number])

    def index(self, number: int) -> int:
        """Returns the index among the typed frames of one that is to be changed."""
        index = self.place(number)
        if self.score.frames[number].call:
            self.refuse_call(number)
        return index

    def refuse_call(self, number: int) -> NoReturn:
        message = "this frame is part of the steps that this line calls; change their words"
        raise NudesError(message, self.score.source, self.score.frames[number].line)

    def end_of_call(self, number: int) -> int:
        """Returns the last frame of the `do` that has made this one, or else this one."""
        frames, call = self.score.frames, self.score.frames[number].call
        while call and number + 1 < len(frames) and frames[number + 1].call == call:
            number += 1
        return number

    def place(self, number: int) -> int:
        """Returns the index of the typed frame, or `do` line, that something is to go beside."""
        frames = self.score.frames
        if frames[number].is_repeated:
            message = "this frame is a repeat; change the one that it repeats, on this line"
            raise NudesError(message, self.score.source, frames[number].line)
        return self.order[number][0]

    def typed(self) -> tuple[list[TypedStave], TypedStave]:
        """Returns all the staves, to be changed and written out, and this one among them."""
        staves = typed_staves(self.text)
        return staves, staves[self.score.number]

    def opened(self, number: int) -> tuple[list[TypedStave], TypedFrame]:
        """Returns all the staves, to be changed and written out, and one frame of this one."""
        staves, stave = self.typed()
        return staves, stave[self.index(number)]

    def with_line(self, number: int, subject: str, code: str | None) -> str:
        """Writes a frame's line on that subject, or with None takes it away."""
        staves, frame = self.opened(number)
        if code is None:
            frame.remove([subject])
        elif subject == "move" and not code.startswith("jump"):
            stances = [word for word in frame.find("move") if word in STANCES]
            frame.put(" ".join([code, *stances]))
        else:
            frame.put(code)
        if subject == "turn":
            follow_turn(frame, self.context(number))
        return text_of(staves)

    def with_position(self, number: int, position: Position, units: Collection[str] = UNITS) -> str:
        """Writes these units of a position in a frame."""
        staves, frame = self.opened(number)
        amend_position(frame, self.context(number), position, units)
        return text_of(staves)

    def with_sign(
        self, number: int, part: str, place: Place | None, contact: bool | None = None
    ) -> str:
        """None straightens an elbow or knee, or leaves a hand or foot as it was before."""
        staves, frame = self.opened(number)
        limb = next(limb for limb, parts in LIMBS.items() if part in parts)
        position = self.position(number)
        signs = position.limbs[limb]
        if part == LIMBS[limb][1]:
            signs = replace(signs, joint=place, end=signs.end or (None if place else signs.joint))
        elif place is None:
            signs = self.position(number - 1).limbs[limb]
            frame.remove(LIMBS[limb])
        else:
            contact = signs.contact if contact is None else contact
            palm = "" if contact else signs.palm
            signs = LimbSigns(place, signs.joint, contact, palm, signs.flexed)
        wanted = replace(position, limbs=position.limbs | {limb: signs})
        amend_position(frame, self.context(number), wanted, ["legs" if limb in LEGS else limb])
        return text_of(staves)

    def with_named_position(self, number: int, name: str, mirror: bool) -> str:
        """Writes a `position` line last in a frame, in place of the lines that it overrules."""
        staves, frame = self.opened(number)
        code = f"position {name} mirror" if mirror else f"position {name}"
        contexts = (self.context(number), Context(self.origin, State(_ODD_POSITION)))
        rows = [row for row, line in enumerate(frame.body) if subject_of(line) in SIGNS]
        lines, overruled = [*frame.body, code], []
        for row in rows:
            is_same_name = words_in(lines[row])[:2] == ["position", name]
            if is_same_name or (
                _is_idle(lines, row, contexts) and not _is_idle(frame.body, row, contexts)
            ):
                overruled.append(row)
                lines[row] = ""
        if (
            overruled
            and overruled[-1] == rows[-1]
            and keyword_of(frame.body[rows[-1]]) == "position"
        ):
            frame.body[overruled.pop()] = reworded(frame.body[rows[-1]], code.split())
        else:
            frame.append(code)
        for row in reversed(overruled):
            frame.body[row : row + 1] = remark_alone(frame.body[row])
        return text_of(staves)

    def with_mirrored(self, number: int, count: int = 1) -> str:
        """Puts all that holds in some frames on the other side, with what they carry over."""
        staves = self.opened(number)[0]
        stave = staves[self.score.number]
        context = self.context(number)
        units = [unit for unit in UNITS if unit != "turnout"]
        for each, (index, is_mirrored) in enumerate(self.order[number:][:count], number):
            if self.score.frames[each].call:
                self.refuse_call(each)
            is_repeated = self.score.frames[each].is_repeated
            frame = stave[index].copy() if is_repeated else stave[index]
            if is_mirrored or not is_repeated:
                frame.body = [mirrored_line(line, self.origin) for line in frame.body]
            if not is_repeated:
                wanted = self.states[each + 1].mirrored()
                amend(frame, context, replace(wanted, lasting=AT_REST | wanted.lasting), units)
            context = context.after(frame)
        return self.checked(staves, number, "mirror the frames before or after it too")

    def checked(self, staves: list[TypedStave], number: int, advice: str) -> str:
        """Returns the edited text if it reads. An error is told at the frame that was edited."""
        text = text_of(staves)
        try:
            self.origin.read(text)
        except NudesError as error:
            message = f"after that the score could not be danced ({error.message}); {advice}"
            raise NudesError(message, self.score.source, self.score.frames[number].line) from None
        return text

    def with_frames(self, number: int, rhythm: str = "pulse", count: int = 1) -> str:
        """Adds empty frames after one, or after its steps. All but the first are on whole beats."""
        staves, stave = self.typed()
        index = self.place(number)
        following, like = stave[index + 1], stave[index].opener
        added = [TypedFrame(indent_of(like) + "frame") for _ in range(count)]
        if rhythm != "pulse":
            added[0].opener += f" {rhythm}"
        elif following.continues_hold:
            added = [TypedFrame(following.opener, continues_hold=True) for _ in range(count)]
        stave.frames[index + 1 : index + 1] = added
        return with_bars_right(staves, self.score, self.origin)

    def without_frame(self, number: int) -> str:
        """Deletes a frame and its signs. Its tempo, metre, barre and legato pass to a neighbour."""
        if not number:
            raise NudesError("the starting position cannot be deleted", self.score.source)
        staves, stave = self.typed()
        index = self.index(number)
        while own := [each for each in stave.repeats() if each.first == each.last == index]:
            stave.remove_repeat(own[0])
        frame = stave.frames.pop(index)
        before, following = stave[index - 1], stave[index]
        if following.continues_hold and not frame.continues_hold:
            following.opener, following.continues_hold = frame.opener, False
        merged = following if frame.above and following.above else None
        following.above[:0] = _last_remarks(frame.body) + frame.above
        if self.written[index].rhythm != "pulse" and not frame.body:
            stave.join_holds(index)
        lasting = [line for line in frame.body if keyword_of(line) in ("tempo", "beats", "barre")]
        if following is stave.end or following.is_call:
            before.insert(len(before.body), lasting)
        else:
            following.insert(0, lasting)
        legatos = [each.legato for each in self.written] + [0, 0]
        if legatos[index] != legatos[index + 1]:
            before.set_legato(legatos[index - 1], 0)
            onward = self.written[min(index + 2, len(self.written) - 1)]
            following.set_legato(0, legatos[index + 2], legato_line(onward))
        return with_bars_right(staves, self.score, self.origin, merged)

    def with_tempo(self, tempo: float) -> str:
        """Later changes of tempo keep their ratio to the first."""
        ratio, lines = tempo / self.score.frames[0].tempo, self.text.split("\n")
        for row, line in enumerate(lines):
            if keyword_of(line) == "tempo":
                scaled = (number_in(words_in(line)[1]) or 0) * ratio
                lines[row] = reworded(line, ["tempo", f"{scaled:g}"])
        start = typed_staves(self.text)[0][0]
        if ratio != 1 and "tempo" not in map(keyword_of, start.above + start.body):
            version = next(row for row, line in enumerate(lines) if keyword_of(line))
            lines.insert(version + 1, f"tempo {tempo:g}")
        return "\n".join(lines)


def _is_idle(lines: list[str], row: int, contexts: Collection[Context]) -> bool:
    """Whether a frame's position is the same without one of its lines."""
    for context in contexts:
        whole, without = context.read(lines), context.read(lines[:row] + lines[row + 1 :])
        if not (whole and without and whole.position == without.position):
            return False
    return True


def _last_remarks(body: list[str]) -> list[str]:
    """Returns the remarks after a frame's last sign, which may be meant for what follows."""
    first = len(body)
    while first and is_remark(body[first - 1]):
        first -= 1
    return body[first:]
