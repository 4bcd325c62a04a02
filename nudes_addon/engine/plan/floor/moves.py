"""The transitions that each kind of floor move is made of."""

import math

import numpy as np

from ....choreography import floor
from ....choreography.floor import LYING, FloorMove
from ....geometry.rotations import trunk_turn
from ...locomotion.supports import FEET
from .routes import (
    CARTWHEEL,
    FALLS,
    LOG_ROLL,
    QUARTER_TURN,
    SOMERSAULT,
    STANDING,
    Node,
    Transition,
    nodes_in,
    route,
    through,
)
from .shapes import ELBOWS, HANDS, KNEES, TRUNK_SUPPORTS

# Each transition of a fall takes this share of the time that the one before would have had.
_FALL_QUICKENING = 0.8
_FIRST_FALLING_SECONDS = 0.45
_POSING_SECONDS = 0.05  # A pose takes the time that it is given, however little.
_CRAWL_STRIDE = 0.3  # Leg lengths that the body goes in each step of a crawl.
_SIDEWAYS_STRIDE = 0.4  # A step aside is this share of that, or the limbs would cross.
_CRAWLING_SECONDS = 0.5
_SLIDING_SPEED = 1.2  # Leg lengths a second.
_SPINNING_SECONDS = 0.2  # For each piece of a spin,
_SPIN_PIECE = math.pi / 4  # which is no more than this.
# These have the slack for a limb to step. Any other leads to one of them first.
_CRAWLING_POSITIONS = ("kneel", "kneel-back", "all-fours", "bear", "crab", "handstand")
_CRAWLS_FROM = {"crouch": "bear", "pike": "bear", "plank": "bear", "kneel-low": "kneel-back"}


class Mover:
    """Follows one dancer from move to move.

    Attributes:
        node: The key pose that the moves so far have led to.
        stride: How far the right side's supports are ahead of their places, in leg lengths.
    """

    def __init__(self, node: Node, leg_length: float) -> None:
        self.node = node
        self.stride = 0j
        self._leg_length = leg_length

    def make(self, move: FloorMove) -> list[Transition]:
        """Returns the transitions of the next move. There are none if the dancer is there."""
        makers = {
            floor.GO: self._go,
            floor.FALL: self._fall,
            floor.ROLL: self._roll,
            floor.CRAWL: self._crawl,
            floor.SLIDE: self._slide,
            floor.SOMERSAULT: self._somersault,
            floor.CARTWHEEL: self._cartwheel,
            floor.POSE: self._pose,
        }
        transitions = self._out_of_pose(move) + makers[move.kind](move)
        if transitions:
            self.node = transitions[-1].node
            self.stride *= move.kind == floor.CRAWL
        return transitions

    def _pose(self, move: FloorMove) -> list[Transition]:
        node = Node(floor.POSE, bearing=move.bearing, clearance=move.amount)
        return [Transition(node, _POSING_SECONDS, shift=move.way / self._leg_length)]

    def _out_of_pose(self, move: FloorMove) -> list[Transition]:
        """The way that a pose has the hips turned becomes the front, as the dancer leaves it."""
        if move.kind == floor.POSE or not self.node.is_signed:
            return []
        turn = math.remainder(math.radians(self.node.bearing[0]), math.tau)
        self.node = _nearest_position(self.node) if move.kind != floor.GO else _goal_of(move)
        return [Transition(self.node, _POSING_SECONDS, turn=turn)]

    def _to(self, goal: Node, move: FloorMove) -> list[Transition]:
        return list(route(self.node, goal, move.side))

    def _go(self, move: FloorMove) -> list[Transition]:
        return self._to(_goal_of(move), move)

    def _fall(self, move: FloorMove) -> list[Transition]:
        """A fall gathers speed. One who is down already goes the rest of the way as usual."""
        if self.node == STANDING:
            transitions = through(nodes_in(FALLS[move.position], move.side), move.side)
        else:
            transitions = self._go(move)
        return [
            each._replace(seconds=_FIRST_FALLING_SECONDS * _FALL_QUICKENING**number)
            for number, each in enumerate(transitions)
        ]

    def _roll(self, move: FloorMove) -> list[Transition]:
        """A log roll goes by quarter turns. One who does not lie goes down on the back first."""
        lying = self.node if self.node.name in LYING else Node("back")
        first = LOG_ROLL.index(Node(f"{lying.name}-long", lying.side))
        sense = 1 if move.amount > 0 else -1
        quarters = max(round(abs(move.amount) * math.tau / QUARTER_TURN), 1)
        long = [LOG_ROLL[(first + sense * number) % 4] for number in range(quarters + 1)]
        last = long[-1]._replace(name=long[-1].name.removesuffix("-long"))
        return self._to(lying, move) + through([lying, *long, last])

    def spin(self, angle: float) -> list[Transition]:
        """Returns a turn about the vertical, in which all but the trunk slides round."""
        count = max(math.ceil(abs(angle) / _SPIN_PIECE), 1)
        sliding = self.node.pose.supports.difference(TRUNK_SUPPORTS)
        return [
            Transition(self.node, _SPINNING_SECONDS, slides=sliding, turn=angle / count)
        ] * count

    def _slide(self, move: FloorMove) -> list[Transition]:
        node = Node("sit") if self.node == STANDING else self.node
        shift = move.way * move.amount / self._leg_length
        seconds = abs(shift) / _SLIDING_SPEED
        sliding = Transition(node, seconds, slides=node.pose.supports, shift=shift)
        return [*self._to(node, move), sliding]

    def _crawl(self, move: FloorMove) -> list[Transition]:
        """A hand goes with the opposite leg. A crawl of several steps closes with its last."""
        name = self.node.name
        node = Node(name if name in _CRAWLING_POSITIONS else _CRAWLS_FROM.get(name, "all-fours"))
        transitions = self._to(node, move)
        way = complex(move.way.real, _SIDEWAYS_STRIDE * move.way.imag)
        count = round(move.amount) if way or self.stride else 0
        for number in range(count):
            side = move.side * (-1) ** number
            closes = count > 1 and number == count - 1
            lead = 0j if closes else way * _CRAWL_STRIDE / 2
            # The body goes on until the supports that stay are as far behind as these are ahead.
            shift = lead - side * self.stride
            self.stride = side * lead
            steps = _crawling_supports(node, side)
            transitions.append(Transition(node, _CRAWLING_SECONDS, steps, shift=shift, lead=lead))
        return transitions

    def _somersault(self, move: FloorMove) -> list[Transition]:
        once = nodes_in(SOMERSAULT)[:: 1 if move.amount > 0 else -1]
        nodes = once * round(abs(move.amount))
        return self._to(nodes[0], move) + through([*nodes, STANDING])

    def _cartwheel(self, move: FloorMove) -> list[Transition]:
        side = 1 if move.amount > 0 else -1
        star, *once = nodes_in(CARTWHEEL, side)
        wheels = through([STANDING, star, *once * round(abs(move.amount))], side)
        return self._to(STANDING, move) + wheels + through([star, STANDING], -side)


def _goal_of(move: FloorMove) -> Node:
    return Node.of(move.position, move.side)


def _nearest_position(pose: Node) -> Node:
    """Returns the plain position whose hips are most like those of a pose, but for their turn."""
    own = trunk_turn(np.radians(pose.bearing))[1]
    plain = (STANDING, Node("back"), Node("front"), Node("side", -1), Node("side", 1))
    return max(plain, key=lambda node: trunk_turn(np.radians(node.pose.pelvis))[1] @ own)


def _crawling_supports(node: Node, side: int) -> frozenset[str]:
    """Returns what moves in one step: this side's leg, and the other side's arm."""
    leg = int(side > 0)
    return node.pose.supports & {FEET[leg], KNEES[leg], HANDS[1 - leg], ELBOWS[1 - leg]}
