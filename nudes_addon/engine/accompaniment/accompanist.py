"""Adds the accompaniment to the written trunk, head and arms."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...body.limits import joint_angles, turns_of
from ...choreography.styles import Style
from ...geometry.arrays import Floats, apply, length, transposed, unit
from ...geometry.rotations import X, Y, Z, about, from_rotation_vector
from ...motion.easing import ease
from ...motion.filters import smoothed, upper_envelope
from ...motion.poses.dancer import Dancer
from ...motion.poses.segments import Poses
from ...motion.poses.two_bone_ik import Limb
from . import breath
from .crowding import Crowding
from .gaze import EPAULEMENT_LINE, gaze_after_hands, leading_side
from .leeway import Leeway, delayed, pinned, posture_of, unwritten_share
from .momentum import arm_sag, chest_momentum
from .overlap import trail_forearm, trail_hand
from .trunk import Response, learned_response

# Degrees. Past these, the pelvis and the spine give less and less.
_EASY_PELVIS = np.array([14.0, 10.0, 9.0])
_EASY_SPINE = np.array([16.0, 20.0, 12.0])
_FOLLOWING = 0.6  # The share of the chest's movement that an arm goes along with,
_FOLLOWING_DELAY = 0.2  # and the seconds by which it is late.
_NECK_SHARE = 0.5  # Of the turn between the shoulders and the head.
_LEVELLING_TIME = 0.6  # Seconds in which the hips come level, as they must over two straight legs.
_HANGING_ANGLE = 0.6  # Radians from plumb, within which an arm must keep clear of the hip.
_UPRIGHT_ANGLE = 35.0  # Degrees. A trunk that is written twice as far over does not answer.
_TURNING_SPEED = 2.5  # Radians a second, at which a dancer is turning and holds the trunk square.
_TURN_SMOOTHING = 0.8  # Seconds.

# What each Effort factor, from -1 to 1, does to the whole body.
_FLOW_GAIN = -0.5  # Free flow lets the trunk and the arms go, and bound flow holds them.
_WEIGHT_GAIN = 0.25  # A strong movement comes from the trunk.
_WEIGHT_PITCH = 4.0  # Degrees. A strong dancer bears down, and a light one lifts the chest.
_SUDDEN_OVERLAP = -0.4  # A sudden movement is all of a piece, and a sustained one is drawn out.
_DIRECT_GAZE = 0.5  # A direct movement is watched.
_INDIRECT_TWIST = 0.6  # An indirect one winds through the spine.


class Gains(NamedTuple):
    """By sample, how much of each kind of accompaniment there is. Each is (N, 1)."""

    trunk: Floats
    momentum: Floats
    gaze: Floats
    twist: Floats  # On top of the gain for the trunk.
    overlap: Floats
    breath: Floats
    steadiness: Floats  # 0 in a turn, when the head is busy spotting.


@dataclass(frozen=True, eq=False)
class Accompanist:
    """For one dancer, over one window of samples."""

    dancer: Dancer
    style: Style
    times: Floats
    yaws: Floats  # (N,), of the dancer's front.
    leeway: Leeway
    written_trunk: Floats  # (N,): the degrees by which signs turn the pelvis or the spine.
    pelvis_yield: Floats  # (N, 3): the degrees by which the pelvis already goes with a high leg.

    def accompanied(self, written: Poses, sketch: Poses, pelvis_path: Floats) -> Poses:
        """The `written` trunk and arms with their accompaniment.

        The `sketch` has legs too, and its pelvis goes along that path in the room.
        """
        dancer, times, arrivals = self.dancer, self.times, self.leeway.arrivals
        efforts = self.leeway.blended_efforts(times)
        crowding = Crowding.of(dancer, times, written)
        gains = self._gains(efforts, crowding)
        fronts = about(Y, self.yaws)
        shoulders = written.turns[dancer.part("shldrs")]
        written_look = joint_angles(transposed(shoulders) @ written.turns[dancer.part("head")])
        is_head_free = unwritten_share(times, length(written_look), arrivals["head"])
        lead = leading_side(dancer, times, sketch, fronts)
        look = is_head_free * self._look(written, lead, gains)
        all_look = (look + written_look) * gains.steadiness
        is_trunk_free = unwritten_share(times, self.written_trunk, arrivals["trunk"])
        response = learned_response(dancer, times, sketch, fronts)
        response = response.with_rules(all_look, self.pelvis_yield, self.leeway.standing_side)
        response = response.with_postures(times, is_trunk_free, is_head_free)
        pelvis, chest = self._trunk(response, gains, efforts, crowding, lead)
        head = self._head(look + gains.trunk * response.neck, is_head_free, chest, gains)
        head = pinned(times, head, self.leeway.pins("head", length(written_look)))
        # The head is steadied against this, as the eyes keep to where they look.
        momentum = self._momentum(pelvis_path, gains, crowding)

        poses = self._with_trunk(written, pelvis, chest + momentum, head)
        sag = gains.overlap * arm_sag(times, pelvis_path)
        for arm in dancer.arms:
            swing = momentum * Y + sag * self._toward_floor(arm, written)
            self._carry_arm(arm, written, poses, chest, swing, gains)
            overlap, breathing = gains.overlap[:, 0], gains.breath[:, 0]
            trail_forearm(arm, times, poses, arrivals[f"elbow {arm.side}"], overlap, breathing)
            trail_hand(arm, times, poses, arrivals[f"wrist {arm.side}"], overlap)
        return poses

    def _gains(self, efforts: Floats, crowding: Crowding) -> Gains:
        weight, time, flow, space = efforts.T[..., None]
        turning = ease(np.abs(np.gradient(self.yaws, self.times)) / _TURNING_SPEED - 0.5)
        steadiness = 1 - upper_envelope(self.times, turning, _TURN_SMOOTHING).clip(max=1)
        freedom = self.leeway.freedom[:, None]
        release = freedom * (1 + _FLOW_GAIN * flow)
        # The model knows only people who are about upright.
        leaning: Floats = np.divide(self.written_trunk[:, None], _UPRIGHT_ANGLE)
        upright = 1 - ease(np.subtract(leaning, 1))
        strength = 1 + _WEIGHT_GAIN * weight
        square = self.style.square_turns * (1 - steadiness[:, None])
        trailing = release * (1 + _SUDDEN_OVERLAP * time) * (1 - crowding.hugging)
        return Gains(
            trunk=self.style.accompaniment * release * strength * (1 - square) * upright,
            momentum=np.sqrt(self.style.accompaniment) * release * strength * upright,
            gaze=self.style.gaze * freedom * (1 + _DIRECT_GAZE * space) * steadiness[:, None],
            twist=1 - _INDIRECT_TWIST * space.clip(max=0),
            overlap=self.style.overlap * trailing,
            breath=self.style.breath * freedom,
            steadiness=steadiness[:, None],
        )

    def _trunk(
        self, response: Response, gains: Gains, efforts: Floats, crowding: Crowding, lead: Floats
    ) -> tuple[Floats, Floats]:
        """The degrees that are added to the pelvis and to the chest, each against the room."""
        weight = efforts[:, 0]
        # A quiet style gives up the large movements and those of the hips first, and stays alive.
        amount = self.style.accompaniment
        pelvis = _compressed(gains.trunk * amount * response.pelvis, amount**2 * _EASY_PELVIS)
        pelvis[:, 2] *= min(amount, 1)
        chest = pelvis + _compressed(gains.trunk * response.spine, amount**2 * _EASY_SPINE)
        pelvis[:, 1] *= gains.twist[:, 0]
        chest[:, 1] *= gains.twist[:, 0]
        pelvis, chest = crowding.allowed(pelvis), crowding.allowed(chest)
        chest += np.outer(_WEIGHT_PITCH * weight * self.leeway.freedom, X)
        pelvis += gains.breath * breath.PELVIS.at(self.times)
        chest += gains.breath * breath.CHEST.at(self.times, lead)
        planted = upper_envelope(self.times, self.leeway.planted, _LEVELLING_TIME).clip(max=1)
        pelvis[:, 2] *= 1 - planted
        arrives = self.leeway.pins("trunk", self.written_trunk)
        return pinned(self.times, pelvis, arrives), pinned(self.times, chest, arrives)

    def _momentum(self, pelvis_path: Floats, gains: Gains, crowding: Crowding) -> Floats:
        """The degrees that the chest gives to the travel, the jumps and the turns of the whole."""
        twist_share = 1 - self.style.square_turns
        angles = chest_momentum(self.times, pelvis_path, self.yaws, twist_share)
        angles = crowding.allowed(gains.momentum * angles)
        return pinned(self.times, angles, self.leeway.pins("trunk", self.written_trunk))

    def _look(self, written: Poses, lead: Floats, gains: Gains) -> Floats:
        """The degrees by which the neck turns, if the score leaves it free."""
        look = gains.gaze * gaze_after_hands(self.dancer, self.times, written, lead)
        turn = self.leeway.epaulement * self.leeway.freedom * gains.steadiness[:, 0]
        if turn.any():
            look += np.outer(posture_of(self.times, turn), EPAULEMENT_LINE)
        return look

    def _head(self, neck: Floats, is_free: Floats, chest: Floats, gains: Gains) -> Floats:
        """The degrees that are added to the head against the room, with these at the neck."""
        # A head that is written keeps its place in the room, and only floats with the chest.
        carried: Floats = chest - (1.0 - is_free) * posture_of(self.times, chest)
        breathing = gains.breath * (breath.HEAD.at(self.times) - breath.CHEST.at(self.times, 0))
        added: Floats = np.add(carried, neck + breathing)
        return added

    def _with_trunk(self, written: Poses, pelvis: Floats, chest: Floats, head: Floats) -> Poses:
        """New poses of the trunk and the head. The spine shares its turn evenly, and so curves."""
        dancer, spine = self.dancer, self.dancer.rest.spine()
        shares = np.linspace(0, 1, len(spine))
        added = {part: pelvis + e * (chest - pelvis) for part, e in zip(spine, shares, strict=True)}
        added[dancer.part("neck")] = chest + _NECK_SHARE * (head - chest)
        added[dancer.part("head")] = head
        # All are about the pelvis's axes, so that a part which is carried turns with its carrier.
        axes = written.turns[spine[0]]
        poses = Poses(written.segments)
        for part, angles in added.items():
            poses.place(part, axes @ turns_of(angles) @ transposed(axes) @ written.turns[part])
        return poses

    def _carry_arm(
        self, arm: Limb, written: Poses, poses: Poses, chest: Floats, swing: Floats, gains: Gains
    ) -> None:
        """Adds the arm to `poses`. It floats after the chest, and is exact when a sign arrives.

        `swing` is the degrees that it takes in full, from the whole body's turns and jumps.
        """
        times = self.times
        axes = written.turns[self.dancer.trunk[0]]
        floating = _FOLLOWING * delayed(times, chest, _FOLLOWING_DELAY)
        floating -= posture_of(times, floating)
        floating += swing + gains.breath * breath.ARM.at(times, arm.side)
        angles = pinned(times, floating, self.leeway.arrivals[f"arm {arm.side}"])
        angles += np.outer(self._clearance(arm, written, poses, angles), Z)
        turn = axes @ turns_of(angles) @ transposed(axes)
        for part in arm.parts:
            poses.place(part, turn @ written.turns[part])

    def _toward_floor(self, arm: Limb, written: Poses) -> Floats:
        """The axis, (N, 3), about which an arm sinks. It is nought for one that is upright."""
        shoulder, _, wrist = (written.joints[part] for part in arm.parts)
        into_pelvis = transposed(written.turns[self.dancer.trunk[0]])
        return apply(into_pelvis, np.cross(unit(wrist - shoulder), -Y))

    def _clearance(self, arm: Limb, written: Poses, poses: Poses, angles: Floats) -> Floats:
        """The degrees, (N,), by which a hanging arm opens as the trunk would take it into a hip."""
        shoulder, _, wrist = (written.joints[part] for part in arm.parts)
        axes = written.turns[self.dancer.trunk[0]]
        swung = apply(from_rotation_vector(apply(axes, np.radians(angles))), wrist - shoulder)
        moved = poses.joint(arm.parts[0]) + swung - wrist
        inward = -arm.side * apply(transposed(axes), moved)[:, 0] / arm.lengths.sum()
        from_plumb = np.arccos(written.turns[arm.parts[0]][:, 1, 1].clip(-1, 1))
        hangs = ease(2 - 2 * from_plumb / _HANGING_ANGLE)
        needs = smoothed(self.times, inward.clip(0) * hangs, _FOLLOWING_DELAY)
        opening: Floats = arm.side * np.degrees(needs)
        return opening


def _compressed(angles: Floats, easy: Floats) -> Floats:
    """Small angles are unchanged, and those past `easy` grow only as their logarithm."""
    if not easy.all():
        return np.zeros_like(angles)
    compressed: Floats = easy * np.arcsinh(angles / easy)
    return compressed
