"""What a step onto a part of the body means, given the position that the dancer is in.

Labanotation names only the support that is new, and leaves the position to the reader. So do its
gestures: one who sits and tilts the torso back to the level lies down.
"""

import math

from ....choreography.floor import CRAWL, GO, SLIDE, STAND, FloorMove
from ....choreography.goals import BODY_AXES, Direction
from ....choreography.supports import Level, Step
from .routes import Node

_KNEELING = ("kneel", "kneel-back", "kneel-low")
_KNEELING_LEANS = (0.0, math.radians(32), math.radians(58))  # Of the thigh, in each of those.
_SEATED = ("sit", "side-sit", "lean-back", "recline")
_ON_HANDS_AND_FEET = ("crouch", "bear", "pike", "plank")
_ON_HANDS = (*_ON_HANDS_AND_FEET, "all-fours", "handstand", "lean-back", "crab", "bridge")

# By the position before. Any other leads to the last argument of the `get` that reads it.
_ONTO_HANDS = {
    **dict.fromkeys((*_KNEELING, "half-kneel", "knees-elbows"), "all-fours"),
    **dict.fromkeys((*_SEATED, "back", "side"), "lean-back"),
    **dict.fromkeys(("front", "sphinx", "forearm-plank"), "plank"),
    "shoulder-bridge": "bridge",
}
_ONTO_ELBOWS = {
    **dict.fromkeys((*_SEATED, "back", "side", "crab"), "recline"),
    **dict.fromkeys(("plank", "pike", "forearm-plank"), "forearm-plank"),
    **dict.fromkeys(("front", "sphinx"), "sphinx"),
}
_ONTO_KNEES = {
    **dict.fromkeys((*_ON_HANDS_AND_FEET, "all-fours", "handstand"), "all-fours"),
    **dict.fromkeys(("forearm-plank", "knees-elbows"), "knees-elbows"),
}
_OFF_THE_HANDS = {
    **dict.fromkeys(("crouch", "bear", "pike"), STAND),
    **{"all-fours": "kneel", "lean-back": "sit"},
}
_OFF_THE_FEET = dict.fromkeys(_ON_HANDS_AND_FEET, "handstand") | {
    "shoulder-bridge": "shoulder-stand"
}
_TO_UPRIGHT = {
    **_OFF_THE_HANDS,
    **dict.fromkeys(("back", "side", "recline"), "sit"),
    **dict.fromkeys(("front", "sphinx", "knees-elbows"), "kneel"),
}

_SHUFFLE = 0.25  # Leg lengths, for a step on the hips or on both knees at once.
_LONG_ENOUGH_FOR_PLANK = 0.55  # Natural steps. The feet go less far back for a pike.
_LYING_HEIGHT = 0.3  # A seated torso whose direction has a smaller y than this lies down,
_UPRIGHT_HEIGHT = 0.6  # and one with a greater y than this is up.


def for_step(step: Step, node: Node, leg_length: float) -> list[FloorMove]:
    """Returns the moves that a step stands for. The dancer is on the floor, or going there."""
    placing = step.placings[0]
    part = placing.part
    is_alone = len(step.placings) == 1
    way = placing.way / (abs(placing.way) or 1)
    going = FloorMove(step.span, GO, _position_after(step, node), part.side * is_alone or 1)
    if part.name == "foot":
        return [going._replace(side=-going.side if is_alone else 1)]
    if going.position != node.name or not (way or is_alone):
        return [going]
    if part.name == "hips" or not is_alone:
        distance = _SHUFFLE * leg_length * abs(placing.way)
        return [FloorMove(step.span, SLIDE, way=way, amount=distance)] if way else []
    if node.name not in (*_KNEELING, *_ON_HANDS_AND_FEET, "all-fours", "handstand", "crab"):
        return []
    if not way and node.name in ("crouch", "pike", "plank", "kneel-low"):
        return []
    leading_leg = part.side if part.name == "knee" else -part.side
    return [FloorMove(step.span, CRAWL, side=leading_leg, way=way, amount=1)]


def _position_after(step: Step, node: Node) -> str:
    part = step.placings[0].part
    if part.name == "foot":
        return _onto_feet(step, node.name)
    if part.name == "knee":
        return _ONTO_KNEES.get(node.name) or _onto_knees(step, node)
    if part.name == "hand":
        return node.name if node.name in _ON_HANDS else _ONTO_HANDS.get(node.name, "crouch")
    if part.name == "elbow":
        return _ONTO_ELBOWS.get(node.name, "knees-elbows")
    return "shoulder-bridge" if part.name == "shoulders" else "sit"


def _onto_knees(step: Step, node: Node) -> str:
    """One knee alone is a half kneel, unless the other is down already."""
    placing = step.placings[0]
    is_other_down = node.name in _KNEELING or node == Node("half-kneel", -placing.part.side)
    if len(step.placings) == 1 and not is_other_down:
        return "half-kneel"
    lean = (placing.level or Level()).bend
    return min(zip(_KNEELING_LEANS, _KNEELING, strict=True), key=lambda e: abs(e[0] - lean))[1]


def _onto_feet(step: Step, position: str) -> str:
    """The hands stay down while the feet go back from them, or come in again."""
    placing = step.placings[0]
    forward = placing.way.real
    if position in (*_ON_HANDS_AND_FEET, "all-fours") and forward < 0:
        is_risen = bool(placing.level and placing.level.rise)
        return "pike" if is_risen or -forward < _LONG_ENOUGH_FOR_PLANK else "plank"
    if position in ("plank", "pike") and forward > 0:
        return "crouch"
    return "half-kneel" if position in _KNEELING and len(step.placings) == 1 else STAND


def for_torso(goal: Direction, node: Node) -> FloorMove | None:
    """Returns the move that a direction of the whole torso stands for, if it stands for one."""
    if goal.is_movement or (goal.vector and goal.axes == BODY_AXES):
        return None
    right, up, forward = goal.vector or (0, 1, 0)
    if up > _UPRIGHT_HEIGHT and node.name in _TO_UPRIGHT:
        return FloorMove(goal.span, GO, _TO_UPRIGHT[node.name], node.side or 1)
    if up < _LYING_HEIGHT and node.name in _SEATED and forward < abs(right):
        position = "back" if -forward > abs(right) - 1e-6 else "side"
        return FloorMove(goal.span, GO, position, 1 if right >= 0 else -1)
    return None


def for_both_limbs(goal: Direction, node: Node) -> FloorMove | None:
    """Returns the move that frees both arms or both legs, of which this gesture is the second."""
    position = (_OFF_THE_HANDS if goal.part.name == "arm" else _OFF_THE_FEET).get(node.name)
    return FloorMove(goal.span, GO, position) if position else None
