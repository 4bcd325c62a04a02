"""Actions that turn and move parts, and that make and undo joints."""

import math
from collections.abc import Callable

from ....body.figure import Joint
from ....geometry.single import Triple, axis_and_angle, inverse, product, quaternion_of_axes
from ..distributions import Step
from ..model import EVERY, WORLD
from ..scene import Scene
from ..stage import RefusedError, Side, Stage
from ..triples import quaternion_of


def moving_side(scene: Scene, part: int, joint: int) -> Side:
    side = scene.stage.side(part, joint)
    if not side.holds_joint:
        names = scene.stage.names[part], scene.stage.joint_names[joint]
        scene.warn("{!r} is not connected to {!r}, so its whole figure moves".format(*names))
    return side


def bendby(s: Scene, step: Step, part: int, joint: int, ref: int, t: float, axis: int) -> None:
    s.stage.bend(moving_side(s, part, joint), s.stage.axis(ref, axis), math.radians(step.share * t))


def flex(s: Scene, step: Step, part: int, joint: int, t: float) -> None:
    is_knee = "kne" in s.stage.joint_names[joint].lower()
    bendby(s, step, part, joint, s.stage.side(part, joint).other, t if is_knee else -t, 0)


def rotate(s: Scene, step: Step, part: int, joint: int, t: float) -> None:
    bendby(s, step, part, joint, part, -t if part in s.script.figure.rights else t, 1)


def abduct(s: Scene, step: Step, part: int, joint: int, t: float) -> None:
    other = s.stage.side(part, joint).other
    bendby(s, step, part, joint, other, t if part in s.script.figure.rights else -t, 2)


def _arc_to(
    stage: Stage, part: int, ref: int, a: float, b: float, t: float
) -> tuple[Triple, float]:
    """The shortest turn that gives the part the reference's orientation times a triple."""
    goal = product(quaternion_of_axes(stage.poses[ref].tolist()), quaternion_of(a, b, t))
    return axis_and_angle(product(goal, inverse(quaternion_of_axes(stage.poses[part].tolist()))))


def bendto(s: Scene, step: Step, part: int, joint: int, ref: int, *triple: float) -> None:
    side = moving_side(s, part, joint)
    axis, angle = _arc_to(s.stage, part, ref, *triple)
    s.stage.bend(side, axis, step.part * angle)


def spinby(s: Scene, step: Step, figure: int, part: int, ref: int, t: float, axis: int) -> None:
    angle = math.radians(step.share * t)
    s.stage.turn(s.stage.figure(figure), s.stage.centre(part), s.stage.axis(ref, axis), angle)


def spinto(s: Scene, step: Step, figure: int, part: int, ref: int, *triple: float) -> None:
    axis, angle = _arc_to(s.stage, part, ref, *triple)
    s.stage.turn(s.stage.figure(figure), s.stage.centre(part), axis, step.part * angle)


def rtfgpt(
    s: Scene, step: Step, figure: int, x: float, y: float, z: float, t: float, axis: int
) -> None:
    angle = math.radians(step.share * t)
    s.stage.turn(s.stage.figure(figure), (x, y, z), s.stage.axis(WORLD, axis), angle)


def moveby(s: Scene, step: Step, figure: int, ref: int, *by: float) -> None:
    along = s.stage.poses[ref, :3, :3].T.dot([step.share * each for each in by])
    s.stage.shift(s.stage.figure(figure), along)


def moveto(s: Scene, step: Step, figure: int, part: int, *goal: float) -> None:
    gaps = zip(goal, s.stage.centre(part), strict=True)
    s.stage.shift(s.stage.figure(figure), [step.part * (to - at) for to, at in gaps])


def ground(s: Scene, step: Step, figure: int) -> None:
    parts = s.stage.figure(figure)
    s.stage.poses[parts, 3, 1] -= step.part * s.stage.lowest(parts)


def movjnt(s: Scene, step: Step, joint: int, part: int, *by: float) -> None:
    stage, side = s.stage, moving_side(s, part, joint)
    stage.shift(side.parts, stage.poses[part, :3, :3].T.dot([step.share * each for each in by]))
    stage.place_end(side.joint, 1 - side.end, stage.pivot(side.joint, side.end))


def detach(s: Scene, step: Step, part: int, joint: int, figure: int) -> None:
    stage = s.stage
    if figure == EVERY:
        raise RefusedError("the detached side needs a name of its own")
    if joint in stage.joint_named and not stage.joined[stage.joint_named[joint]]:
        return  # done in an earlier frame of this line
    side = moving_side(s, part, joint)
    stage.undo(side.joint)
    for number, (name, first) in enumerate(stage.figures):
        if number == figure and first not in side.members:
            stage.figures[number] = name, part
        # The old name stays with the rest, unless it was the leaver's before an ATTACH.
        elif (
            number != figure and first in side.members and side.joint < len(s.script.figure.joints)
        ):
            stage.figures[number] = name, side.other


def attach(s: Scene, step: Step, first: int, name: int, second: int, *offset: float) -> None:
    stage = s.stage
    ends = stage.real(first), stage.real(second)
    joint = Joint(stage.joint_names[name], ends, s.script.joint_limits.get(name))
    in_use = stage.joint_named.get(name)
    if in_use is not None and stage.joined[in_use]:
        if set(stage.joints[in_use].parts) == set(ends):
            return  # done in an earlier frame of this line
        raise RefusedError(f"the joint {joint.name!r} is in use; DETACH it first")
    if second in stage.group(first)[1]:
        raise RefusedError(
            f"the joint {joint.name!r} closes a ring: {stage.names[first]!r} and "
            f"{stage.names[second]!r} are already connected"
        )
    stage.join(name, joint, stage.poses[second, :, :3].T.dot([*offset, 1.0]))


ACTIONS: tuple[Callable[..., None], ...] = (
    *(bendby, bendto, flex, rotate, abduct, spinby, spinto, rtfgpt),
    *(moveby, moveto, ground, movjnt, detach, attach),
)
