"""Writes the frames of one step, once its form, its foot and its time are known."""

from dataclasses import dataclass

from ....problems import quoted
from ..data import parts
from ..data.model import A_HOLD, ARMS_ALONE, OWN_ARMS, PREPARE, Moment
from ..stance import RIGHT, Stance
from ..vocabulary import HEIGHT
from ..words.calls import Call
from .choice import Choice
from .entry import Entry
from .forms import readings_of, refusal
from .habits import Habits, Studio
from .legs import Legs, position_line, slot_values
from .turning import new_facing, shorter_way, turn_line, turns_in
from .upper_body import arm_lines, arm_plan, trunk_lines

# The Cecchetti point at each eighth of a turn to the right, as a `facing` line gives it.
_POINTS = (5, 1, 8, 4, 7, 3, 6, 2)
_GROWING_SHARE = 2 / 3  # Of a hold, in which the dancer grows into its pose.
_POSE_SHARE = 0.5  # A pose that is added after a step takes this much of the step's time again.


@dataclass(frozen=True, eq=False)
class StepFrames:
    """One step, from the stance that the stave is in."""

    studio: Studio
    habits: Habits
    entry: Entry
    choice: Choice

    @property
    def call(self) -> Call:
        return self.entry.call

    def moments(self) -> list[Moment]:
        """Returns the form's moments, as the stance and the words change them."""
        reading = self.choice.reading
        moments = list(self.entry.moments(reading.form))
        if "plié" in self.studio.stave.stance.flags:
            moments = without_preparation(moments)
        if A_HOLD in reading.step.traits or ARMS_ALONE in reading.step.traits:
            moments = self._for_arms(moments)
        if self.call.pose and A_HOLD in reading.step.traits:
            end = moments[-1].at
            return [Moment(end * _GROWING_SHARE, "", ("<pose>", "stay")), Moment(end, "", ())]
        if self.call.pose and "pose" not in reading.form.slots:
            moments = _with_pose(moments, is_hop=reading.form.foot == "standing")
        return moments

    def _for_arms(self, moments: list[Moment]) -> list[Moment]:
        """Gives each of several written positions of the arms a moment of its own."""
        count = len([arms for arms in self.call.arms if not arms.side])
        if count < 2 and (not count or A_HOLD in self.choice.reading.step.traits):
            return moments
        last = moments[-1]
        kept = tuple(part for part in moments[0].parts if A_HOLD in self.choice.reading.step.traits)
        return [Moment(last.at * (n + 1) / count, "", kept) for n in range(count)]

    def write(
        self, moments: list[Moment], beats: list[float] | None, start: float, label: str
    ) -> None:
        """Writes a frame on each of the beats. With none, the last moment joins the open frame."""
        stave = self.studio.stave
        stance = stave.stance
        legs = Legs(stave, self.habits, self.call, self.choice, self._pose())
        arms = arm_plan(self.call, self.choice, moments, stance, self.habits)
        turns, facing = self._turns(moments, stance)
        # Arms that a step times for itself move from one moment to the next, and others all along.
        is_timed = OWN_ARMS in self.choice.reading.step.traits and not self.call.arms
        is_legato = bool(beats) and not (is_timed or all(arms)) and any(arms[1:])
        if is_legato:
            stave.write("legato arms")
        arms_left = start
        for index, moment in enumerate(moments):
            is_last = index == len(moments) - 1
            before = stave.stance
            if beats:
                stave.open(beats[index], self.call.line)
                if turns[index]:
                    stave.write(turn_line(turns[index]))
                legs.write_travel(moment)
            legs.write_floor_move(moment)
            lines = [f"comment {label}"] if label and index == 0 else []
            if facing is not None and index == 0:
                lines.append(f"facing {_POINTS[facing]}")
            if not before.is_upright and self._comes_upright(moment, index):
                lines.append(position_line("upright", ""))
            self._write(lines)
            legs.write_positions(moment, before, is_last)
            seconds = (beats[index] - arms_left) * 60 / self.habits.tempo if beats else 0.0
            if any(_has_arms(part) for part in moment.parts):
                self.habits.arms = ()
            self._write(arm_lines(arms[index], seconds, self.habits))
            self._write(trunk_lines(self.call, self.choice, moment, is_last))
            arms_left = beats[index] if beats and arms[index] else arms_left
        if is_legato:
            stave.write("legato end")

    def _write(self, lines: list[str]) -> None:
        for line in lines:
            self.studio.stave.write(line)

    def _comes_upright(self, moment: Moment, index: int) -> bool:
        traits = self.choice.reading.step.traits
        keeps_shape = not any(
            parts.is_position(part) or part.startswith(_LEG_VERBS) for part in moment.parts
        )
        is_new_shape = index == 0 and not (keeps_shape or ARMS_ALONE in traits)
        return "upright" in moment.parts or is_new_shape

    def _turns(self, moments: list[Moment], stance: Stance) -> tuple[list[int], int | None]:
        """Returns each moment's turn, and any facing that is taken up in the first."""
        turns = turns_in(self.entry, self.choice, moments)
        facing = new_facing(self.entry, self.choice, moments, stance, self.habits)
        if facing is None or facing == (stance.facing + sum(turns)) % 8:
            return turns, None
        if not any(turns):
            return turns, facing
        is_path = "path" in self.choice.reading.terms
        index = 0 if is_path else max(n for n, turn in enumerate(turns) if turn)
        turns[index] += shorter_way(facing - stance.facing - sum(turns) * (not is_path))
        return turns, None

    def _pose(self) -> str:
        """Returns the named position that is written with the step, or else the form's own."""
        pose = self.call.pose
        if pose is None:
            return self.choice.reading.form.pose
        readings = readings_of(pose, pose.steps[0], self.studio.school)
        if not readings:
            self.studio.reporter.fail(pose.line, refusal(pose, pose.steps[0]))
        reading = readings[0]
        if HEIGHT in pose.terms and "height" in reading.form.slots:
            height = slot_values(Choice(reading, ""))["height"]
            return reading.form.pose.replace("<height>", height)
        if not reading.form.pose:
            self.studio.reporter.fail(pose.line, f"{quoted(pose.text)} is no pose of one leg")
        return reading.form.pose


_LEG_VERBS = ("step", "slide", "jump", "close", "leg", "other leg", "onto", *parts.FEET_NAMES)


def without_preparation(moments: list[Moment]) -> list[Moment]:
    if moments[0].role != PREPARE or not moments[1:]:
        return moments
    return [each._replace(at=each.at - moments[0].at) for each in moments[1:]]


def _has_arms(part: str) -> bool:
    """Whether a part may be a position of the whole body, which places the arms too."""
    return parts.is_position(part) and not parts.is_arms(part) and "cou-de-pied" not in part


def _with_pose(moments: list[Moment], is_hop: bool) -> list[Moment]:
    """Ends a step in a written pose: in place of its free leg's shape, or as a moment more.

    A step that `is_hop` is written for its standing leg.
    """
    kept = [each for each in moments if each.role in ("", PREPARE)] or moments
    last = kept[-1]
    other = "other " if is_hop or _is_on_right(kept) else ""
    if last.has(*parts.FEET_NAMES):
        return [*kept, Moment(last.at * (1 + _POSE_SHARE), "", ("<pose>",))]
    is_shape = (parts.is_position(part) or parts.LEG.fullmatch(part) for part in last.parts)
    own = [part for part, shapes in zip(last.parts, is_shape, strict=True) if not shapes]
    return [*kept[:-1], last._replace(parts=(*own, f"{other}<pose>"))]


def _is_on_right(moments: list[Moment]) -> bool:
    steps = [p for each in moments for p in each.parts if p.startswith(("step", "slide", "onto"))]
    return bool(steps) and steps[-1].split()[1] == RIGHT
