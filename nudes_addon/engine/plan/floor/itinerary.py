"""Sorts a dance's events into spells on the floor, and what is left for the footstep planner."""

import math
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

from ....choreography.floor import CARTWHEEL, GO, LYING, ROLL, SOMERSAULT, STAND, FloorMove
from ....choreography.goals import Direction, Goal, Revolution
from ....choreography.model import Choreography
from ....choreography.parts import Part
from ....choreography.spans import LONG_AGO, Span
from ....choreography.supports import CURVE, Flight, Step, Turn
from ..agenda import Trouble
from . import transfers
from .moves import Mover
from .routes import STANDING, Transition
from .shapes import HANDS, KeyPose

# A move that has less than this share of its easy time begins early, if the dancer is free then.
_BRISK_SHARE = 0.6
_HURRIED_SHARE = 0.55  # No body is quicker than this, so a move with less time ends late.
# These are in seconds.
_SHORTEST_TRANSITION = 0.08
_NOTICEABLE_DELAY = 0.1
_FOOT_LANDING_TIME = 0.15  # From a step or a landing until the dancer can start down.
_STEP_PREPARATION = 0.45  # From standing up until a step can land, or a jump take off.
_SPARE_ARM_TIME = 0.4  # In this the other arm comes away, if only one hand is to be down.

_SPARE_ARM = (0.8, 0.2, 0.55)  # Its direction then, for the right side.
_PLUMB_COSINE = 0.99  # An arm that points within about 8 degrees of straight down only hangs.
_TURN_SHARE = 0.35  # A turn on the feet takes this share of a way down that it is written beside.
_OVERLAPPING_TURNS = 4  # So many of the last turns may still be under way.
_SOMERSAULT_AXIS_X = 0.5  # A tumble about an axis with a larger x than this is a somersault.

_Event: TypeAlias = FloorMove | Step | Flight | Turn | Direction


class Key(NamedTuple):
    """A key pose at its time.

    Attributes:
        time: When the dancer is in it.
        way: The transition from the key before. In a hold, it only leads to the same pose.
        yaw: The dancer's front, against the one that the spell began with.
        move: The span of the move that leads here, as it is danced.
        is_passing: Whether that move goes on from here.
        is_held: Whether the dancer has been still since the key before.
    """

    time: float
    way: Transition
    yaw: float
    move: Span
    is_passing: bool = False
    is_held: bool = False

    @property
    def pose(self) -> KeyPose:
        return self.way.node.pose


class Spell(NamedTuple):
    """A time on the floor. One that the dance begins or ends in has a key long before or after."""

    keys: tuple[Key, ...]

    @property
    def span(self) -> Span:
        return Span(self.keys[0].time, self.keys[-1].time, self.keys[-1].move.line)

    @property
    def has_poses(self) -> bool:
        return any(key.way.node.is_signed for key in self.keys)

    @property
    def has_positions(self) -> bool:
        """Whether it has any named position but standing."""
        return any(key.way.node != STANDING and not key.way.node.is_signed for key in self.keys)

    @property
    def begins_standing(self) -> bool:
        return self.keys[0].way.node == STANDING

    @property
    def ends_standing(self) -> bool:
        return self.keys[-1].way.node == STANDING


@dataclass(eq=False)
class Itinerary:
    """A dance in seconds, sorted.

    Attributes:
        spells: Its times on the floor, in order.
        dance: The rest. Its turns include those that the spells make, and it has no floor moves.
        moves: The floor moves that are written, and those that its other events stand for.
        troubles: What cannot be danced as it is written.
    """

    dance: Choreography
    spells: list[Spell] = field(default_factory=list)
    moves: list[FloorMove] = field(default_factory=list)
    troubles: list[Trouble] = field(default_factory=list)


def itinerary_of(dance: Choreography, leg_length: float) -> Itinerary:
    aloft = [each for each in dance.tumbles if _is_in_flight(each.span, dance.flights)]
    moves = dance.floor_moves + [_floor_move(each) for each in dance.tumbles if each not in aloft]
    if not moves and all(map(_is_onto_feet, dance.steps)):
        return Itinerary(dance)
    sorter = _Sorter(dance, aloft, leg_length)
    aims = [goal for goal in dance.goals if isinstance(goal, Direction)]
    events: list[_Event] = [*dance.turns, *moves, *dance.steps, *dance.flights, *aims]
    for event in sorted(events, key=lambda event: round(event.span.start, 6)):
        sorter.take(event)
    return sorter.finished()


def _is_onto_feet(step: Step) -> bool:
    return step.placings[0].part.name == "foot"


def _travels(step: Step) -> bool:
    return bool(step.drift or any(placing.way for placing in step.placings))


def is_normal(goal: Goal) -> bool:
    """Tells whether a goal only lets its limb hang, which on the floor is to rest as it may."""
    if not isinstance(goal, Direction) or goal.is_movement:
        return False
    return goal.vector is None or (goal.part.name == "arm" and goal.vector[1] < -_PLUMB_COSINE)


def _is_in_flight(span: Span, flights: list[Flight]) -> bool:
    middle = (span.start + span.end) / 2
    return any(flight.span.start <= middle <= flight.span.end for flight in flights)


def _floor_move(tumble: Revolution) -> FloorMove:
    assert tumble.axis is not None
    kind = SOMERSAULT if abs(tumble.axis[0]) > _SOMERSAULT_AXIS_X else CARTWHEEL
    return FloorMove(tumble.span, kind, amount=tumble.angle / math.tau)


class _Sorter:
    """Takes a dance's events in order of time.

    Attributes:
        keys: Those of the spell that is under way, if one is.
        free_from: When the dancer has done all that the events so far ask.
    """

    def __init__(self, dance: Choreography, aloft: list[Revolution], leg_length: float) -> None:
        upright = replace(dance, steps=[], flights=[], turns=[], floor_moves=[], tumbles=aloft)
        self.result = Itinerary(upright)
        self.mover = Mover(STANDING, leg_length)
        self.keys: list[Key] = []
        self.free_from = 0.0
        self._leg_length = leg_length
        self._up_from = -math.inf  # When the last spell ended.
        self._lifted: dict[Part, Direction] = {}  # The gestures since the last move, by limb.
        self._rewritten: dict[Goal, Goal] = {}
        self._implied: list[Goal] = []

    def take(self, event: _Event) -> None:
        if isinstance(event, FloorMove):
            self._move(event)
        elif isinstance(event, Turn):
            self._turn(event)
        elif isinstance(event, Step):
            self._step(event)
        elif isinstance(event, Direction):
            self._aim(event)
        else:
            self._get_up_for(event.span)
            span = event.span._replace(start=max(event.span.start, self._up_from))
            if span.lasting > 0:
                self.result.dance.flights.append(event._replace(span=span))
                self.free_from = max(self.free_from, span.end + _FOOT_LANDING_TIME)

    def finished(self) -> Itinerary:
        if self.keys:
            self._hold_until(-LONG_AGO)
            self.result.spells.append(Spell(tuple(self.keys)))
        dance = self.result.dance
        dance.goals = [self._rewritten.get(goal, goal) for goal in dance.goals] + self._implied
        return self.result

    def _move(self, move: FloorMove) -> None:
        self._lifted = {}
        self.result.moves += [move] * bool(self.keys or move.position != STAND)
        is_too_late = self.free_from > move.span.end - _NOTICEABLE_DELAY
        if move.kind in (SOMERSAULT, CARTWHEEL) and is_too_late:
            # It would end where it began, so to leave it out puts the dancer back in time.
            self._trouble(move.span, f"this {move.kind} is left out, as there is no time for it")
        elif not move.span.is_start:
            self._add(self.mover.make(move), move.span)
        elif move.can_open:
            self.mover.make(move)
            node = self.mover.node
            is_down = node != STANDING
            self.keys = [Key(LONG_AGO, Transition(node, 0), 0.0, move.span)] if is_down else []

    def _turn(self, turn: Turn) -> None:
        if not self.keys:
            self.result.dance.turns.append(turn)
        elif self.mover.node.name in LYING:
            self._move(FloorMove(turn.span, ROLL, amount=turn.angle / math.tau))
        else:
            self._add(self.mover.spin(turn.angle), turn.span)

    def _step(self, step: Step) -> None:
        if not _is_onto_feet(step):
            self._transfer(step)
        elif step.span.is_start or not (self.keys or step.span.start < self._up_from - 1e-6):
            self._step_upright(step)
        elif not step.is_pivot:
            self._step_from_floor(step)

    def _step_upright(self, step: Step) -> None:
        self.result.dance.steps.append(step)
        if _travels(step):
            self.free_from = max(self.free_from, step.span.start + _FOOT_LANDING_TIME)

    def _step_from_floor(self, step: Step) -> None:
        """A step with a time of its own for its swing needs the dancer up before. Others get up."""
        is_busy = step.span.start < self.free_from - 1e-6
        if is_busy and _travels(step):
            self._trouble(step.span, "this step is left out, as the dancer is on the floor")
        elif step.within and _travels(step):
            self._get_up_for(step.span)
            self._step_upright(step)
        elif not (is_busy or step.keeps_other or step.within):
            self._transfer(step)

    def _transfer(self, step: Step) -> None:
        was_on_hands = HANDS[0] in self.mover.node.pose.bears
        for move in transfers.for_step(step, self.mover.node, self._leg_length):
            self._move(move)
        part = step.placings[0].part
        if part.name == "hand" and was_on_hands:
            for placing in step.placings:
                self._implied.append(Direction(placing.part.limb, step.span, None))
        elif part.name == "hand" and len(step.placings) == 1 and not step.span.is_start:
            span = Span(self.free_from, self.free_from + _SPARE_ARM_TIME, step.span.line)
            outward, *others = _SPARE_ARM
            vector = (-part.side * outward, *others)
            self._implied.append(Direction(Part("arm", -part.side), span, vector, is_implied=True))

    def _aim(self, goal: Direction) -> None:
        """A direction changes the position, if the body could not otherwise take it."""
        node = self.mover.node
        is_free = goal.span.is_start or goal.span.start > self.free_from - 1e-6
        if goal.part.name == "torso" and is_free and (move := transfers.for_torso(goal, node)):
            self._move(move)
            if move.position in LYING:
                self._rewritten[goal] = goal._replace(vector=None)
        elif goal.part.name == "leg" or (goal.part.name == "arm" and is_free):
            self._lift(goal)

    def _lift(self, goal: Direction) -> None:
        self._lifted.pop(goal.part, None)
        if is_normal(goal) or not self.keys:
            return
        self._lifted[goal.part] = goal
        twin = self._lifted.get(goal.part.mirrored())
        move = twin and transfers.for_both_limbs(goal, self.mover.node)
        if twin and move:
            self._move(move)
            if self.keys and not goal.span.is_start:
                span = self.keys[-1].move
                for each in (twin, goal) if twin.span.end > span.start else (goal,):
                    self._rewritten[each] = each._replace(span=span._replace(line=each.span.line))

    def _get_up_for(self, span: Span) -> None:
        if self.keys:
            time = span.start - _STEP_PREPARATION
            self._move(FloorMove(Span(time, time, span.line), GO, STAND))

    def _add(self, transitions: list[Transition], written: Span) -> None:
        """Shares a move's time among its transitions."""
        if not transitions:
            return
        easy = sum(each.seconds for each in transitions)
        start = max(min(written.start, written.end - _BRISK_SHARE * easy), self.free_from)
        if not self.keys:
            start = self._after_turns(start, written.end)
        end = max(written.end, start + _HURRIED_SHARE * easy)
        if end > written.end + _NOTICEABLE_DELAY:
            message = f"this floor work needs more time, and ends {end - written.end:.1f} s late"
            self._trouble(written, message)
        span = written._replace(start=start, end=end)

        if not self.keys:
            self.keys = [Key(start, Transition(STANDING, 0), 0.0, span)]
        self._hold_until(start)
        for number, each in enumerate(transitions, start=1):
            before = self.keys[-1]
            time = before.time + each.seconds * span.lasting / easy
            is_passing = number < len(transitions)
            self.keys.append(Key(time, each, before.yaw + each.turn, span, is_passing))
            if each.turn:
                self.result.dance.turns.append(Turn(Span(before.time, time), each.turn))
        self.free_from = end
        if self.mover.node == STANDING:
            self.result.spells.append(Spell(tuple(self.keys)))
            self.keys = []
            self._up_from = end

    def _after_turns(self, start: float, end: float) -> float:
        """Brings the turns on the feet to an end, and returns when the way down can then begin."""
        turns = self.result.dance.turns
        begins = start
        for number in range(max(len(turns) - _OVERLAPPING_TURNS, 0), len(turns)):
            span, angle, kind = turns[number]
            if span.end > start + 1e-6:
                shared = max(start, span.start)
                begins = shared + max(_TURN_SHARE * (end - shared), _SHORTEST_TRANSITION)
                cut = span._replace(end=min(span.end, begins))
                share = cut.lasting / span.lasting if kind == CURVE else 1
                turns[number] = Turn(cut, share * angle, kind)
        return begins

    def _hold_until(self, time: float) -> None:
        last = self.keys[-1]
        if time > last.time + 1e-6:
            self.keys.append(
                last._replace(time=time, way=Transition(last.way.node, 0), is_held=True)
            )

    def _trouble(self, span: Span, message: str) -> None:
        self.result.troubles.append(Trouble(span, message))
