"""The goals of one leg: its turnout, and its gestures while it bears no weight."""

import math

import numpy as np

from ....body.limits import bounds_of, joint_angles
from ....choreography.contacts import TOUCH, Contact
from ....choreography.goals import (
    Contraction,
    Direction,
    Orientation,
    Revolution,
    Vector,
    vector_of,
)
from ....choreography.model import Choreography
from ....choreography.parts import FLOOR, FOOT, Part
from ....choreography.spans import Span
from ....geometry.arrays import Floats
from ....geometry.rotations import Y, about
from ....motion.easing import changes
from ....motion.poses.dancer import Dancer
from ....motion.poses.two_bone_ik import Limb
from ...text.words import Reporter
from ..model import FREE, Frame
from .keys import NO_TOUCH, LegKeys
from .legs import LEGS
from .phrasing import Phrasing

_FLEXED_FOOT = math.radians(-100)  # The ankle's bend from pointed.
_SAME_TURNOUT = 2e-3  # Radians. A smaller change of turnout gets no goal.
# A dancer who walks or runs forward is turned out no farther than this, or would waddle.
_STRIDING_TURNOUT = math.radians(32)
_LEAST_STRIDE = 0.45  # Natural steps forward.
_HIP_MARGIN = 2.0  # Degrees by which a lifted thigh stays inside the hip's limit of twist.


class LegGoals:
    """Adds one leg's goals to a Choreography. It must be given the frames in order."""

    def __init__(
        self,
        dance: Choreography,
        dancer: Dancer,
        foot: int,
        keys: LegKeys,
        turnout: Floats,
        phrasing: Phrasing,
        reporter: Reporter,
    ) -> None:
        """`foot` is 0 for the left and 1 for the right. `turnout` is each frame's, in radians."""
        self.dance = dance
        self.keys = keys
        self.turnout: list[float] = turnout.tolist()
        self.phrasing = phrasing
        self.reporter = reporter
        self.name = LEGS[foot]
        self.foot = FOOT[foot]
        self.side = self.foot.side
        self.thigh_frames = _thigh_frames(dancer, dancer.legs[foot], keys)
        changed = changes(*keys.angles, keys.flexed, keys.bears_weight, keys.on_floor)
        self.is_new = np.append(True, changed)

        self.yaw = 0.0  # The turnout that the leg was last given, in radians to the right.
        # While the free foot touches the floor, this is the span of the gesture that took it there.
        self.floor_touch: Span | None = None

    def add_turnout(self, key: int, is_in_position: bool) -> None:
        """Turns the leg out for a frame, if that is a change.

        `is_in_position` tells whether both feet stand as they are written. The position then sets
        the yaw, since third and fifth need some turnout in any style.
        """
        if is_in_position:
            yaw = float(self.keys.yaw[key])
        elif self._keeps_turnout(key):
            yaw = self.yaw
        else:
            yaw = self.side * self._turnout_for(key)

        if key == 0:
            span = Span.at_start(self.phrasing.frames[0].line)
        elif abs(yaw - self.yaw) < _SAME_TURNOUT:
            return
        else:
            span = self.phrasing.written("turnout", key) or self.phrasing.interval(key)
        self.dance.goals.append(Revolution(Part("leg", self.side), span, yaw, is_from_neutral=True))
        self.yaw = yaw

    def _turnout_for(self, key: int) -> float:
        """Returns a frame's turnout. The style's is eased in a stride that more travel follows."""
        frame, *later = self.phrasing.frames[key : key + 2]
        goes_on = any(_is_stride(each) or not any(each.position.bearing()) for each in later)
        if _is_stride(frame) and goes_on and frame.position.turnout is None:
            return min(self.turnout[key], _STRIDING_TURNOUT)
        return self.turnout[key]

    def _keeps_turnout(self, key: int) -> bool:
        """Whether the foot stays planted on the way to a frame that has no new turnout written."""
        if key == 0 or self.turnout[key] != self.turnout[key - 1]:
            return False
        move = self.phrasing.frames[key].move
        # A jump has no side, and takes both feet off the floor.
        is_moved = move is not None and move.side in ("", self.name[0])
        return self._supports_throughout(key) and not is_moved

    def _supports_throughout(self, key: int) -> bool:
        return bool(self.keys.bears_weight[key - 1] and self.keys.bears_weight[key])

    def add_gesture(self, key: int, earliest_key: int, earliest_lift: float) -> None:
        """Moves the leg to its pose in a frame, if it is free there and the pose is new.

        Args:
            key: The frame.
            earliest_key: The earliest frame at which a legato movement may start.
            earliest_lift: The first beat at which a foot that was bearing weight is free.
        """
        vias = self.phrasing.frames[key].vias
        has_via = key > 0 and self.name in vias
        if has_via and self._supports_throughout(key):
            message = "this foot bears weight before and after, so its `via` is not danced"
            self.reporter.warn(vias[self.name].line, message)
        if not (self.is_new[key] or has_via):
            return
        span = self._gesture_span(key, earliest_key, earliest_lift)
        self.end_floor_touch(span.start)
        via = self.phrasing.via(self.name, key)
        if self.phrasing.frames[key].position.limbs[self.name].lift == FREE:
            self._let_hang(key, span)
        elif not self.keys.bears_weight[key]:
            self._pose_free_leg(key, span, via)
        elif via and not self.keys.bears_weight[key - 1]:
            self._pass_on_the_way_down(via)

    def _gesture_span(self, key: int, earliest_key: int, earliest_lift: float) -> Span:
        span = self.phrasing.span(self.name, key, earliest_key)
        if key == 0 and earliest_lift < 0:  # The dance opens in the air, after a take-off.
            return Span(earliest_lift, 0.0, span.line)
        is_retimed = self.phrasing.is_retimed(self.name, key) or self.phrasing.written(
            self.name, key
        )
        if key > 0 and self.keys.bears_weight[key - 1] and not is_retimed:
            return span._replace(start=max(span.start, earliest_lift))
        return span

    def _let_hang(self, key: int, span: Span) -> None:
        """Cancels any gesture that the leg has been making."""
        before = self.phrasing.frames[key - 1].position.limbs[self.name]
        if key and not self.keys.bears_weight[key - 1] and before.lift != FREE:
            leg = Part("leg", self.side)
            self.dance.goals += [Direction(leg, span, None), Contraction(leg, span, None)]

    def _pose_free_leg(self, key: int, span: Span, via: Vector | None) -> None:
        """Aims the thigh, and not the whole leg, so that a développé keeps its knee up."""
        thigh = self.thigh_frames[key]
        is_on_floor = bool(self.keys.on_floor[key])
        # Closed feet in the air say how the legs lie together, and not where each points.
        signs = self.phrasing.frames[key].position.limbs[self.name]
        is_closed = signs.closed is not None and not signs.contact
        ankle_bend = _FLEXED_FOOT if self.keys.flexed[key] else 0.0
        self.dance.goals += [
            Direction(
                Part("thigh", self.side),
                span,
                vector_of(-thigh[:, 1]),
                front=vector_of(thigh[:, 2]),
                via=via,
                is_implied=is_on_floor or is_closed,
            ),
            Contraction(Part("shin", self.side), span, float(self.keys.angles.bend[key])),
            Orientation(self.foot, span, bend=ankle_bend),
        ]
        self.floor_touch = span if is_on_floor else None

    def _pass_on_the_way_down(self, via: Vector) -> None:
        """Turns the first half of the foot's last swing into a gesture to its movement line."""
        steps = self.dance.steps
        for number in reversed(range(len(steps))):
            step = steps[number]
            swing = step.within
            if swing and any(placing.part == self.foot for placing in step.placings):
                middle = (swing.start + swing.end) / 2
                gesture = Direction(Part("thigh", self.side), swing._replace(end=middle), via)
                self.dance.goals.append(gesture)
                steps[number] = step._replace(within=swing._replace(start=middle))
                return

    def end_floor_touch(self, beat: float) -> None:
        """Adds the free foot's contact with the floor, if it has one, as lasting to this beat."""
        if self.floor_touch:
            span = Span(self.floor_touch.end, beat, self.floor_touch.line)
            self.dance.contacts.append(Contact(self.foot, span, TOUCH, FLOOR))
        self.floor_touch = None


def _is_stride(frame: Frame) -> bool:
    """Whether a frame has a step forward that leaves both feet on the floor, and makes no turn."""
    move = frame.move
    if move is None or move.kind != "step" or frame.turn:
        return False
    is_closed = any(frame.position.limbs[name].closed for name in LEGS)
    is_forward = move.way[0] * move.length >= _LEAST_STRIDE
    return is_forward and all(frame.position.bearing()) and not is_closed


def _thigh_frames(dancer: Dancer, leg: Limb, keys: LegKeys) -> Floats:
    """Returns the thigh's frame for each key, (frames, 3, 3), as `Limb.frames` has it.

    A leg in the air is turned out only as far as its hip lets it, as any real dancer's is.
    """
    frames, _ = leg.frames(keys.angles)
    hip = dancer.rest.figure.joints[dancer.rest.tree.joint[leg.parts[0]]]
    if not hip.limits:
        return frames
    least, most = bounds_of(hip.limits)
    twists = joint_angles(frames)[:, 1]
    excess = twists - twists.clip(least[1] + _HIP_MARGIN, most[1] - _HIP_MARGIN)
    is_in_air = ~keys.on_floor & (keys.touches.segments == NO_TOUCH)
    is_too_far_out = leg.side * excess > 0
    correction = np.where(is_in_air & is_too_far_out, -np.radians(excess), 0.0)
    return frames @ about(Y, correction)
