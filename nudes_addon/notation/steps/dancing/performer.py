"""Dances calls one after another, and puts in the small links that a dancer would."""

import math
from dataclasses import replace
from typing import NamedTuple

from ....problems import NudesError, quoted
from ..data.model import A_HOLD, ARMS_ALONE, THEN, Moment
from ..stance import LEVELS, OTHER, Stance
from ..vocabulary import BARRE, EIGHTHS, FRONT, LEVEL, TURNS, WAY, Term
from ..words.calls import Call, Group, Item, calls_in, changed
from .choice import Choice, Misfit, choose, possible_readings
from .entry import Entry
from .habits import BARRE_WAYS, Habits, Studio
from .schedule import Passage, schedule
from .step_frames import StepFrames, without_preparation
from .timing import beats_of

_LINK_SHARE = 1 / 3  # Of a step's written counts, that a link before it takes.
_MOST_LINKS = 2
_SECONDS_A_TURN = 0.3  # For each after the first.
# Shares of a step's least time. In less than the first it is hurried, and in the second impossible.
_HURRIED, _IMPOSSIBLE = 0.75, 0.4
_EASY = 0.9  # A tempo that is not written leaves a step this share.
_LINKED_FROM = ("tendu", "low", "first", "second", "third", "fourth", "fifth")


class Danced(NamedTuple):
    """When a call was danced, in beats, and where its words stand."""

    start: float
    end: float
    line: int
    columns: tuple[int, int]
    words: str
    step: str


class Performer:
    """Writes one dancer's steps on a stave.

    Attributes:
        beat: That of the last frame.
        danced: Each call so far. One that is danced several times running stands once.
        opening: The words of the starting position.
        is_left_open: Whether the last step left out its close, which may still be made.
        has_landed: Whether it ended in a plié that only takes the weight.
        is_lost: Whether a step has failed, so that the stance is no longer known.
    """

    def __init__(self, studio: Studio, habits: Habits) -> None:
        self.studio = studio
        self.habits = habits
        self.beat = 0.0
        self.danced: list[Danced] = []
        self.opening: list[Item] = []
        self.is_left_open = False
        self.is_lost = False
        self.has_landed = False
        self._starts: dict[
            int, tuple[Stance, str]
        ] = {}  # By item, the stance and the working side.

    def begin(self, opening: list[Item]) -> None:
        """Writes the starting position in the frame that is open."""
        self.opening = opening
        for call in (call for item in opening for call in calls_in(item)):
            self._hold_barre(call, is_start=True)
            entry = Entry(self._named(call), call)
            choice = self._choose(entry.call)
            if isinstance(choice, Misfit):
                self.studio.reporter.fail(call.line, choice.message)
            frames = StepFrames(self.studio, self.habits, entry, choice)
            shown = [moment for moment in frames.moments() if not moment.role][-1:]
            if (
                choice.reading.form.has("step", "slide", "jump", "turn")
                and not choice.reading.step.is_feet
            ):
                message = f"{quoted(call.text)} is a step, and the start needs a position"
                self.studio.reporter.fail(call.line, f"{message}; put it on the next line")
            frames.write(shown, None, 0.0, "")
            if call.arms:
                self.habits.held_arms = (
                    () if "bras-bas" in self.habits.arms[0] else self.habits.arms
                )
        stance = self.studio.stave.stance
        self.habits.working = stance.free or stance.front or self.habits.working

    def haste(self, whole: Group) -> float:
        """Returns how many times too quick the tempo is, for the most hurried step with counts."""
        worst = 1.0
        for entry in schedule(whole, self.studio).entries():
            readings = possible_readings(entry.call, self.studio.school, is_at_barre=False)
            if readings and entry.counts:
                moments = without_preparation(list(entry.moments(readings[0].form)))
                least = _least_seconds(entry, Choice(readings[0], ""), moments)
                seconds = entry.counts * self.studio.count_beats * 60 / self.habits.tempo
                worst = max(worst, _EASY * least / seconds)
        return worst

    def lead_in(self, whole: Group) -> str:
        """Returns the words for an upbeat, if the first step cannot begin from standing still."""
        call = next(calls_in(whole), None)
        readings = possible_readings(call, self.studio.school, False) if call else []
        if not readings:
            return ""
        first = readings[0].form.moments[0]
        if readings[0].form.springs_at_once:
            return "plié"
        return "hold" if first.has("step", "slide") and first.at < 1 else ""

    def prepare(self, words: str, line: int) -> None:
        """Dances a lead-in, in one beat."""
        self._link(words, line, 1 / self.studio.count_beats)

    def dance(self, whole: Group) -> None:
        self._passage(schedule(whole, self.studio))

    def end(self, line: int) -> None:
        """Stretches the knees after a last jump."""
        if self.has_landed and not self.is_lost:
            self._link("stretch", line, 1.0)

    def _passage(self, passage: Passage) -> None:
        item = passage.item
        if isinstance(item, Group):
            if item.tempo and item.tempo != self.habits.tempo:
                self.habits.tempo = item.tempo
                self.studio.stave.write(f"tempo {item.tempo:g}")
            if item.is_other_side and not self.is_lost:
                self._go_to_other_side(item)
        self._starts[id(item)] = (self.studio.stave.stance, self.habits.working)
        for part in passage.parts:
            if isinstance(part, Passage):
                self._passage(part)
                continue
            try:
                self._entry(part)
            except NudesError as error:
                self.studio.reporter.keep(error, part.call.line)
                self.is_lost = True

    def _named(self, call: Call) -> Call:
        """Gives words that have no step of their own to the step that only moves what they name."""
        if call.is_named:
            return call
        name = "port de bras" if call.arms else "hold"
        stance = self.studio.stave.stance
        if FRONT in call.terms:
            name = "fourth" if stance.feet == "fourth" else "fifth"
            # After a step aside, the foot that is put behind takes no weight.
            name = "B-plus" if stance.feet == "tendu" and self.habits.has_stepped else name
        name = next(iter(call.feet.values()), name)
        named = replace(call, steps=self._call_of(name, call.line).steps, feet={})
        return named.with_term(Term(WAY, call.starting_way)) if call.starting_way else named

    def _call_of(self, words: str, line: int) -> Call:
        return next(calls_in(Group(line, tuple(self.studio.read(words, line)))))

    def _entry(self, entry: Entry, is_link: bool = False) -> None:
        start = self.beat
        entry.call = self._named(entry.call)
        self._hold_barre(entry.call, is_start=False)
        choice = self._linked_choice(entry, is_link)
        if choice is None:
            return
        frames = StepFrames(self.studio, self.habits, entry, choice)
        moments = frames.moments()
        end = self._end_of(entry, choice, moments)
        beats = beats_of(moments, self.beat, end, self.habits.tempo)
        self._check_time(entry, choice, moments, end, has_room=beats is not None)
        assert beats
        label = "" if is_link or entry.number else entry.written.label
        frames.write(moments, beats, self.beat, label)
        self.beat = end
        self._remember(entry, choice, moments)
        if not is_link:
            self._note(entry, choice, start)

    def _linked_choice(self, entry: Entry, is_link: bool) -> Choice | None:
        """Chooses a call's form, after dancing any links that it needs."""
        call = entry.call
        if words := self._starting_feet(call):
            self._link_before(entry, words)
        if not is_link and self._must_get_up(call):
            self._link_before(entry, "get up")
        first = choice = self._choose(call)
        for _ in range(0 if is_link else _MOST_LINKS):
            stance = self.studio.stave.stance
            if isinstance(choice, Choice) or not self._may_link(stance):
                break
            if link := next((each for each in choice.links if self._helps(each, stance)), None):
                self._link_before(entry, link)
                choice = self._choose(call)
        if isinstance(choice, Choice):
            if not is_link and self._must_lower_heels(choice):
                self._link_before(entry, "stretch")
            return choice
        assert isinstance(first, Misfit)
        # After a step that has failed, there is no telling where the weight should be.
        if not (self.is_lost and first.links):
            self.studio.reporter.fail(call.line, first.message)
        return None

    def _must_get_up(self, call: Call) -> bool:
        """Whether the dancer is on the floor, and a step is to be danced on the feet."""
        if not self.studio.stave.stance.is_down:
            return False
        choice = self._choose(call)
        if isinstance(choice, Misfit):
            return True
        is_still = not choice.reading.step.traits.isdisjoint((A_HOLD, ARMS_ALONE))
        return not (is_still or choice.reading.form.has("floor"))

    def _must_lower_heels(self, choice: Choice) -> bool:
        """Whether a leg is to go out on a flat foot, from a rise on both."""
        first = choice.reading.form.moments[0]
        has_level = first.has(*LEVELS, "stay") or LEVEL in choice.reading.terms
        is_flat = not (has_level or first.is_in_air)
        return (
            first.has("leg") and is_flat and {"risen", "two-feet"} <= self.studio.stave.stance.flags
        )

    def _may_link(self, stance: Stance) -> bool:
        """A raised leg is not put down unasked, and nor is the free foot of a jump's landing."""
        is_at_ankle = stance.feet == "cou-de-pied" and not self.habits.has_jumped
        return stance.feet in _LINKED_FROM or is_at_ankle or self.is_left_open

    def _choose(self, call: Call) -> Choice | Misfit:
        return choose(call, self.studio.stave.stance, self.habits, self.studio.school)

    def _helps(self, link: str, stance: Stance) -> bool:
        return link != stance.feet and not (link == "close" and "closed" in stance.flags)

    def _starting_feet(self, call: Call) -> str:
        """Returns the position that a call says it begins in, if the feet are not there."""
        choice = self._choose(call)
        reading = choice.reading if isinstance(choice, Choice) else None
        feet = reading.feet if reading else call.feet
        lands_there = reading is not None and reading.form.places_feet
        position = feet.get("from") or ("" if lands_there else feet.get("in") or feet.get(""))
        stance = self.studio.stave.stance
        front = call.terms.get(FRONT, "") if position and "to" not in feet else ""
        side = OTHER[front.partition(" ")[0]] if call.is_mirrored else front.partition(" ")[0]
        if not position or (position == stance.feet and side in ("", stance.front)):
            return ""
        return f"{position} {side} front" if side else f"{position} {call.starting_way}".strip()

    def _link_before(self, entry: Entry, words: str) -> None:
        counts = None if entry.counts is None else _LINK_SHARE * entry.counts
        if counts and entry.counts:
            counts = min(max(round(2 * counts) / 2, counts * (counts < 0.5)), 2.0)
            entry.counts -= counts
        self._link(words, entry.call.line, counts)

    def _link(self, words: str, line: int, counts: float | None) -> None:
        call = self._call_of(words, line)
        self._entry(Entry(call, call, counts=counts, dropped=(THEN,)), is_link=True)

    def _end_of(self, entry: Entry, choice: Choice, moments: list[Moment]) -> float:
        """A step with no counts takes its usual time, or twice that if it would be too quick."""
        counts = entry.counts
        count_beats = self.studio.count_beats
        if counts is None:
            form = choice.reading.form
            counts = (
                entry.usual_counts(form, self.studio) * moments[-1].at / entry.moments(form)[-1].at
            )
            counts = math.ceil(2 * counts - 1e-6) / 2
            while counts * count_beats * 60 / self.habits.tempo < _least_seconds(
                entry, choice, moments
            ):
                counts *= 2
        return self.beat + counts * count_beats

    def _check_time(
        self, entry: Entry, choice: Choice, moments: list[Moment], end: float, has_room: bool
    ) -> None:
        seconds = (end - self.beat) * 60 / (self.habits.tempo * self.studio.pace)
        least = _least_seconds(entry, choice, moments)
        counts = (end - self.beat) / self.studio.count_beats
        message = (
            f"the counts give {quoted(choice.reading.step.name)} {counts:.2g} of a count,"
            if counts < 1
            else f"the counts give {quoted(choice.reading.step.name)}"
        )
        message += f" {seconds:.2f} seconds, and it needs about {least:.2f}"
        if not has_room or seconds < _IMPOSSIBLE * least:
            self.studio.reporter.fail(
                entry.call.line, f"{message}; give it more counts, or slow the tempo"
            )
        if seconds < _HURRIED * least:
            self.studio.reporter.warn(
                entry.call.line, f"{message}, so it is hurried", ("hurried", entry.call.line)
            )

    def _remember(self, entry: Entry, choice: Choice, moments: list[Moment]) -> None:
        reading = choice.reading
        if not reading.step.traits.isdisjoint((A_HOLD, ARMS_ALONE)):
            return
        form = reading.form
        moves_leg = bool(form.slots & {"way", "height"}) or form.has("leg") or bool(form.pose)
        travels = form.has("step", "slide", "jump")
        if (moves_leg or travels) and "inside leg" not in reading.marks:
            self.habits.working = choice.side
            self.habits.is_gesturing = not travels and form.is_gesture
        self.is_left_open = len(entry.moments(form)) < len(form.moments)
        self.habits.has_jumped = moments[-1].has("jump")
        self.has_landed = self.habits.has_jumped or (travels and "plié" in moments[-1].parts)
        self.habits.has_stepped = moments[-1].has("step")
        self.is_lost = False

    def _note(self, entry: Entry, choice: Choice, start: float) -> None:
        call = entry.written
        if entry.number and self.danced:
            start = self.danced.pop().start
        if call.text:
            step = choice.reading.step.name
            self.danced.append(Danced(start, self.beat, call.line, call.columns, call.label, step))

    def _hold_barre(self, call: Call, is_start: bool) -> None:
        """Puts a barre beside the dancer, or lets go of it. It runs along the back of the stage."""
        side = call.terms.get(BARRE)
        stave = self.studio.stave
        habits = self.habits
        if side == "none":
            habits.barre = None
            stave.write("barre none")
        elif side and habits.barre is None:
            if side == "any":
                side = "right" if call.terms.get(FRONT) == "left front" else "left"
            side = OTHER.get(side, side) if call.is_mirrored else side
            if is_start:
                habits.facing = (4 - BARRE_WAYS[side]) % 8
                stave.write(f"facing {(5, 1, 8, 4, 7, 3, 6, 2)[habits.facing]}")
            habits.barre = (stave.stance.facing + BARRE_WAYS[side]) % 8
            stave.write(f"barre {side}")

    def _go_to_other_side(self, repeat: Group) -> None:
        """Gets to the mirror image of where the repeated passage began."""
        if id(repeat.source) not in self._starts:
            return
        was, working = self._starts[id(repeat.source)]
        stave = self.studio.stave
        began = self.beat
        is_at_barre = bool(self.habits.outside_leg(was))
        facing = (
            2 * self.habits.barre - was.facing if self.habits.barre is not None else -was.facing
        ) % 8
        if is_at_barre and self.habits.outside_leg(stave.stance) == self.habits.outside_leg(was):
            self._link("change sides", repeat.line, None)
        stance = stave.stance
        is_placed = (stance.weight, stance.front) == (
            OTHER.get(was.weight, was.weight),
            OTHER[was.front],
        )
        is_turned = stance.facing == facing
        is_ready = (is_placed and stance.feet == was.feet) or stance.free == OTHER[working]
        if was.free and not is_placed:
            for call in calls_in(changed(Group(repeat.line, tuple(self.opening)), _mirrored)):
                self._entry(Entry(replace(call, line=repeat.line), call), is_link=True)
        elif not (was.free or (is_turned and is_ready)):
            self._take_feet(was, facing, repeat.line)
        self.habits.working = OTHER[working]
        self.habits.is_gesturing = False
        if self.beat > began:
            self._fill_bar(began, repeat.line)

    def _take_feet(self, was: Stance, facing: int, line: int) -> None:
        words = f"{was.feet} {OTHER[was.front]} front" if was.front else was.feet
        call = replace(self._call_of(words, line), point=facing)
        self._entry(Entry(call, call), is_link=True)

    def _fill_bar(self, began: float, line: int) -> None:
        """Holds until the counts that were put in are even, and tells of them."""
        counts = (self.beat - began) / self.studio.count_beats
        whole = 2 * math.ceil(counts / 2 - 1e-6)
        if whole - counts > 1e-6:
            self._link("hold", line, whole - counts)
        self.studio.reporter.tell(line, f"{whole} counts are put in, to get to the other side")


def _mirrored(call: Call) -> Call:
    terms = {kind: name for kind, name in call.terms.items() if kind != BARRE}
    return replace(call, terms=terms, is_mirrored=not call.is_mirrored)


def _least_seconds(entry: Entry, choice: Choice, moments: list[Moment]) -> float:
    reading = choice.reading
    turns = EIGHTHS.get(reading.terms.get(TURNS, ""), 0) / 8
    share = min(moments[-1].at / reading.form.counts, 1.0)
    return reading.form.seconds * share + _SECONDS_A_TURN * max(turns - 1, 0)
