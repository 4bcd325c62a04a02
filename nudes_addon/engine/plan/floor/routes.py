"""Which key poses lead to which, and the quickest way from one to another."""

import heapq
import math
from collections import defaultdict
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from ....choreography.floor import LYING, POSE, STAND
from .key_poses import KEY_POSES
from .shapes import Bearing, KeyPose, other_side, supports_in

QUARTER_TURN = math.pi / 2
# A change of the dancer's front counts as so many more seconds, except from lying to lying.
_TURNING_COST = 5.0


class Node(NamedTuple):
    """A key pose. Its side is 0 if it is the same on both.

    A POSE has the `bearing` and the `clearance` of its move, and nothing else of its own.
    """

    name: str
    side: int = 0
    bearing: Bearing = (0.0, 0.0, 0.0)
    clearance: float = 0.0

    @classmethod
    def of(cls, name: str, side: int = 1) -> "Node":
        pose = KEY_POSES[name]
        return cls(name, 0 if pose == pose.mirrored() else side)

    @property
    def pose(self) -> KeyPose:
        if self.is_signed:
            return KEY_POSES[STAND]._replace(pelvis=self.bearing, bears=frozenset())
        return _pose_of(self)

    @property
    def is_signed(self) -> bool:
        """Whether the body has the shape that its signs give it, and rests on what is lowest."""
        return self.name == POSE


@cache
def _pose_of(node: Node) -> KeyPose:
    pose = KEY_POSES[node.name]
    return pose.mirrored() if node.side < 0 else pose


STANDING = Node(STAND)


class Transition(NamedTuple):
    """The way to a key pose from the one before. What bears weight in both stays where it is.

    Attributes:
        node: Where it leads.
        seconds: How long it takes at an easy pace.
        steps: The supports that are instead lifted and put down again.
        slides: The supports that instead move along the floor.
        turn: The radians by which it changes the dancer's front.
        shift: The leg lengths by which the body travels over what stays, against its front.
        lead: The leg lengths by which the `steps` land beyond their places in the pose.
    """

    node: Node
    seconds: float
    steps: frozenset[str] = frozenset()
    slides: frozenset[str] = frozenset()
    turn: float = 0.0
    shift: complex = 0j
    lead: complex = 0j


class _Link(NamedTuple):
    """A transition that can be made either way, and to either side. A "-" marks the other side."""

    first: str
    second: str
    seconds: float
    steps: str = ""
    slides: str = ""
    turn: float = 0.0


_LINKS = (
    _Link("stand", "squat", 0.7),
    _Link("stand", "crouch", 0.9),
    _Link("squat", "crouch", 0.4),
    # On the knees.
    _Link("stand", "lunge", 0.6, steps="rfoot"),
    _Link("lunge", "half-kneel", 0.5),
    _Link("half-kneel", "knee-passing", 0.4),
    _Link("knee-passing", "kneel", 0.35),
    _Link("squat", "kneel-back", 0.5),
    _Link("squat", "kneel-low", 0.5),
    _Link("kneel-back", "kneel", 0.35),
    _Link("kneel-low", "kneel", 0.6),
    _Link("kneel-back", "kneel-low", 0.35),
    # On the hands.
    _Link("kneel", "all-fours", 0.7),
    _Link("kneel-back", "all-fours", 0.6),
    _Link("kneel-low", "all-fours", 0.7),
    _Link("crouch", "all-fours", 0.7, slides="feet"),
    _Link("all-fours", "knees-elbows", 0.7, slides="hands"),
    _Link("all-fours", "kneeling-plank", 0.6, steps="hands"),
    _Link("all-fours", "plank", 0.7, slides="feet"),
    _Link("kneeling-plank", "plank", 0.4),
    _Link("kneeling-plank", "front", 0.7, slides="feet"),
    _Link("crouch", "runner", 0.45, steps="rfoot", slides="lfoot"),
    _Link("runner", "plank", 0.4, steps="lfoot"),
    _Link("plank", "pike", 0.7),
    _Link("crouch", "bear", 0.5, slides="feet"),
    _Link("bear", "pike", 0.5, slides="feet"),
    _Link("plank", "forearm-plank", 0.8, slides="hands"),
    _Link("forearm-plank", "sphinx", 0.6, slides="feet"),
    _Link("front", "sphinx", 0.7, slides="hands"),
    _Link("crouch", "kick", 0.45),
    _Link("kick", "scissors", 0.35),
    _Link("scissors", "handstand", 0.45),
    # Seated.
    _Link("squat", "sitting-back", 0.5),
    _Link("sitting-back", "lean-back", 0.3),
    _Link("lean-back", "sit", 0.4),
    _Link("lean-back", "crab", 0.6),
    _Link("lean-back", "recline", 0.6, slides="hands"),
    _Link("kneel-low", "side-sit", 0.6),
    _Link("side-sit", "legs-round", 0.4),
    _Link("legs-round", "sit", 0.35),
    _Link("side-sit", "side", 0.9, slides="rhand"),
    _Link("sit", "curl", 0.55, slides="feet"),
    _Link("curl", "back", 0.55),
    _Link("curl", "back-bent", 0.55, slides="feet"),
    _Link("recline", "back", 0.7),
    # On the back and the shoulders.
    _Link("back", "back-bent", 0.6),
    _Link("back-bent", "shoulder-bridge", 0.7),
    _Link("back-bent", "bridge-ready", 0.7, steps="hands"),
    _Link("bridge-ready", "bridge", 0.9),
    _Link("back-bent", "knees-in", 0.6),
    _Link("knees-in", "shoulder-stand", 0.8),
    # Rolling like a log. On the side, the dancer's front is the way that the chest faces.
    _Link("back", "back-long", 0.5),
    _Link("side", "side-long", 0.4),
    _Link("front", "front-long", 0.5),
    _Link("back-long", "side-long", 0.45, turn=QUARTER_TURN),
    _Link("side-long", "front-long", 0.45, turn=QUARTER_TURN),
)

# These are made only as part of a fall or a tumble.
_SPECIAL_LINKS = (
    _Link("lunge", "runner", 0.3, slides="feet"),
    _Link("tuck-sit", "curl", 0.2, slides="feet"),
    _Link("crouch", "head-under", 0.35),
    _Link("head-under", "over", 0.3),
    _Link("over", "on-the-back", 0.24),
    _Link("on-the-back", "on-the-loins", 0.12),
    _Link("on-the-loins", "tuck-sit", 0.22),
    _Link("tuck-sit", "squat", 0.35),
    _Link("stand", "star", 0.5, steps="rfoot"),
    _Link("star", "wheel-foot", 0.35),
    _Link("wheel-foot", "wheel-hand", 0.27),
    _Link("wheel-hand", "wheel-hands", 0.25),
    _Link("wheel-hands", "-wheel-hands", 0.22),
)

# Each is a list of key poses, which is written for going forward or to the right.
FALLS = {
    "front": "stand lunge runner plank kneeling-plank front",
    "back": "stand squat tuck-sit curl back",
    "side": "stand squat kneel-low side-sit side",
}
SOMERSAULT = "crouch head-under over on-the-back on-the-loins tuck-sit squat"
CARTWHEEL = "star wheel-foot wheel-hand wheel-hands -wheel-hands -wheel-hand -wheel-foot star"
# The poses that a log roll to the right passes through.
LOG_ROLL = (Node("back-long"), Node("side-long", 1), Node("front-long"), Node("side-long", -1))


def _node(word: str, side: int) -> Node:
    return Node.of(word.removeprefix("-"), -side if word.startswith("-") else side)


@cache
def _transitions(links: tuple[_Link, ...], side: int) -> dict[Node, dict[Node, Transition]]:
    """Returns the transitions by where they begin and end. Of two alike, it has this side's."""
    graph: dict[Node, dict[Node, Transition]] = defaultdict(dict)
    for sign in (side, -side):
        for link in links:
            first, second = _node(link.first, sign), _node(link.second, sign)
            moving = [supports_in(link.steps), supports_in(link.slides)]
            steps, slides = moving if sign > 0 else map(other_side, moving)
            onward = Transition(second, link.seconds, steps, slides, sign * link.turn)
            graph[first].setdefault(second, onward)
            graph[second].setdefault(first, onward._replace(node=first, turn=-onward.turn))
    return graph


def through(nodes: list[Node], side: int = 1) -> list[Transition]:
    """Returns the transitions from the first of these key poses, through each of the others."""
    graph = _transitions(_LINKS + _SPECIAL_LINKS, side)
    return [graph[before][after] for before, after in pairwise(nodes)]


def nodes_in(words: str, side: int = 1) -> list[Node]:
    """Returns the key poses of a list such as CARTWHEEL, danced to this side."""
    return [_node(word, side) for word in words.split()]


@cache
def route(start: Node, goal: Node, side: int = 1) -> tuple[Transition, ...]:
    """Returns the quickest way, by Dijkstra's method. Of two as quick, it goes by this side."""
    graph = _transitions(_LINKS, side)
    turning_cost = 0.0 if start.name in LYING and goal.name in LYING else _TURNING_COST
    queue: list[tuple[float, int, Node, tuple[Transition, ...]]] = [(0.0, 0, start, ())]
    reached = set()
    pushed = 0
    while queue[0][2] != goal:
        cost, _, node, way = heapq.heappop(queue)
        if node in reached:
            continue
        reached.add(node)
        for each in graph[node].values():
            pushed += 1
            total = round(cost + each.seconds + turning_cost * bool(each.turn), 6)
            heapq.heappush(queue, (total, pushed, each.node, (*way, each)))
    return queue[0][3]
