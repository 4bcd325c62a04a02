"""Actions that are defined by the contact or balance that they reach."""

import math
from collections.abc import Callable

import numpy as np

from ....geometry.approach import Approach, slide_to_touch, turn_to_level, turn_to_touch
from ....geometry.contact import contact
from ..distributions import Step
from ..scene import Scene
from .joints import moving_side

_CONTACT = 0.01  # units; a smaller gap is not worth a warning


def _report(s: Scene, step: Step, found: Approach, part: int, other: int | None) -> None:
    if abs(found.gap) > _CONTACT:
        goal = "the ground" if other is None else repr(s.stage.names[other])
        miss = f"{abs(found.gap):.3g} units {'away' if found.gap > 0 else 'deep'}"
        s.warn(f"{s.stage.names[part]!r} cannot just touch {goal}; at best it is {miss}")
    elif step.part == 1:
        s.touching(part, other)


def _unmoved(s: Scene, first: int, second: int) -> Approach:
    """The movement carries both parts or neither."""
    found = contact(s.stage.ellipsoids(first), s.stage.ellipsoids(second))
    return Approach(0.0, float(found.distance))


def touch(
    s: Scene, step: Step, first: int, second: int, part: int, ref: int, joint: int, axis: int
) -> None:
    stage, side = s.stage, moving_side(s, part, joint)
    pivot, direction = stage.pivot(side.joint, side.end), stage.axis(ref, axis)
    if (stage.real(first) in side.members) == (stage.real(second) in side.members):
        found = _unmoved(s, first, second)
    else:
        moving, fixed = (first, second) if first in side.members else (second, first)
        found = turn_to_touch(stage.ellipsoids(moving), stage.ellipsoids(fixed), pivot, direction)
    stage.bend(side, direction, step.part * found.amount)
    _report(s, step, found, first, second)


def abut(s: Scene, step: Step, first: int, second: int, ref: int, axis: int) -> None:
    stage = s.stage
    (parts, members), direction = stage.group(first), stage.axis(ref, axis)
    if stage.real(second) in members:
        found = _unmoved(s, first, second)
    else:
        found = slide_to_touch(stage.ellipsoids(first), stage.ellipsoids(second), direction)
    stage.shift(parts, [step.part * found.amount * each for each in direction])
    _report(s, step, found, first, second)


def drag(s: Scene, step: Step, dragged: int, part: int, joint: int, ref: int, axis: int) -> None:
    stage, side = s.stage, moving_side(s, part, joint)
    pivot, direction = stage.pivot(side.joint, side.end), stage.axis(ref, axis)
    level = stage.lowest(stage.beyond(side.joint, 1 - side.end).parts)
    shape = stage.ellipsoids(stage.real(dragged))
    if dragged in side.members:
        found = turn_to_level(shape, level, pivot, direction)
    else:
        found = Approach(0.0, float(shape.lowest()) - level)
    stage.bend(side, direction, step.part * found.amount)
    stage.shift(stage.group(part)[0], (0.0, -step.part * level, 0.0))
    _report(s, step, found, dragged, None)


def balance(s: Scene, step: Step, part: int, joint: int, ref: int, axis: int) -> None:
    stage, side = s.stage, moving_side(s, part, joint)
    direction = stage.axis(ref, axis)
    shapes = stage.ellipsoids(side.parts)
    masses = s.script.figure.masses(stage.semi_axes[:-1])[side.parts]
    arm = masses @ (shapes.centres - stage.pivot(side.joint, side.end)) / (masses.sum() or 1.0)
    # The centre of mass goes round a circle, whose top is the most nearly above the joint.
    sine = np.cross(direction, arm)[1]
    cosine = arm[1] - direction[1] * (arm @ direction)
    if math.hypot(sine, cosine) > 1e-9:
        stage.bend(side, direction, step.part * math.atan2(sine, cosine))


ACTIONS: tuple[Callable[..., None], ...] = (touch, abut, drag, balance)
