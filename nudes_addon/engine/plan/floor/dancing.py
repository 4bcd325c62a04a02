"""Poses the spells of one window, over the stand-in."""

import numpy as np

from ....choreography.parts import Part
from ....geometry.arrays import Floats, cross, transposed
from ....geometry.rotations import Y, about, blended_steadily, to_rotation_vector
from ....motion.easing import ease
from ....motion.poses.posture import Posture
from ..curves.timing import rows_in
from ..limbs.limb_curves import LimbCurves
from ..trunk.trunk import Trunk
from .floor_plan import FloorPlan, is_held, key_weights, posing_weights
from .gestures import ARMS, HEAD, LEGS
from .grounding import Ground, Support, grounded
from .planting import plant_exactly
from .posing import posture_of, rows_of
from .resting import rest_on_floor, with_legs_joined
from .routes import STANDING
from .shapes import HIPS, KNEES

_JOINING_TIME = 0.12  # Seconds at either end of a spell, in which the solver's change fades.
_STEP_HEIGHT = 0.06  # Leg lengths by which a hand or a foot is lifted in a step,
_KNEE_STEP_HEIGHT = 0.025  # and a knee.


def dance_spells(
    floor: FloorPlan, trunk: Trunk, legs: list[LimbCurves], times: Floats, posture: Posture
) -> None:
    """Replaces the stand-in's posture, in place, wherever the dancer is on the floor.

    `legs` has the curves of the gestures that the legs make there.
    """
    for number, rows in floor.during(times):
        spell = _SpellDancer(floor, number, trunk, legs, times[rows], posture.only(rows))
        posture.put(rows, spell.danced())


class _SpellDancer:
    """Poses the samples of one spell.

    Attributes:
        own: By limb, (S,) how fully it follows its own signs.
        is_early: Whether a sample is nearer to the spell's first key than to its last.
    """

    def __init__(
        self,
        floor: FloorPlan,
        number: int,
        trunk: Trunk,
        legs: list[LimbCurves],
        times: Floats,
        stand_in: Posture,
    ) -> None:
        self.floor = floor
        self.dancer = floor.dancer
        self.number = number
        self.spell = floor.spells[number]
        self.trunk = trunk
        self.legs = legs
        self.times = times
        self.stand_in = stand_in
        self.own = {limb: claims.own.at(times).clip(0, 1) for limb, claims in floor.claims.items()}
        self.is_early = times < self.spell.keys[len(self.spell.keys) // 2].time
        self.supports = self._supports()

    def danced(self) -> Posture:
        posture = self._keyed()
        self._lean(posture)
        gestures = self._gestures(posture)
        for limb in self.own:
            self._blend_limb(posture, gestures, limb, self.own[limb])
        is_standing = [key.way.node == STANDING and not key.is_passing for key in self.spell.keys]
        standing = key_weights(self.spell, self.times, is_standing)
        as_stand_in = self._with_stance_of_stand_in(posture)
        for leg in LEGS:
            self._blend_limb(posture, as_stand_in, leg, standing)
        self._join_stand_in(posture, standing)
        if self.spell.has_poses:
            posture = with_legs_joined(self.dancer, self.spell, posture, self.stand_in, self.times)
            rest_on_floor(self.spell, posture, self.times)
        if not self.spell.has_positions:
            return posture

        ground = self._ground()
        posture = grounded(self.dancer, posture, self.times, ground)
        plant_exactly(self.dancer, posture, self.times, ground)
        # The trunk has moved a little, and a gesture is to point as it is written all the same.
        for limb, weights in self.own.items():
            part = self._first_part(limb)
            aimed = gestures.turns[:, part]
            posture.orient(part, blended_steadily(posture.turns[:, part], aimed, weights**4))
        return posture

    def _keyed(self) -> Posture:
        path = self.floor.paths[self.number]
        posture = posture_of(self.dancer, path.rows.at(self.times))
        posture.origins = path.origins(self.times)
        facing = self.floor.facing(self.number, self.trunk.front)
        return posture.moved(facing, self.floor.places[self.number])

    def _lean(self, posture: Posture) -> None:
        """Lets an upright trunk follow its own signs. The legs stay, and the seat rolls."""
        dancer = self.dancer
        keyed = posture.turns.copy()
        for part in dancer.rest.spine():
            written = self.stand_in.turns[:, part]
            lean = self.floor.leaning(self.number, self.times, written, self.trunk.front)
            posture.orient(part, lean @ keyed[:, part])
        for leg in dancer.legs:
            posture.orient(leg.parts[0], keyed[:, leg.parts[0]])
        pelvis = dancer.trunk[0]
        tipping = to_rotation_vector(posture.turns[:, pelvis] @ transposed(keyed[:, pelvis]))
        seated = key_weights(
            self.spell, self.times, [HIPS in k.pose.bears for k in self.spell.keys]
        )
        posture.origins += seated[:, None] * cross(tipping, posture.origins[:, 1:2] * Y)

    def _gestures(self, posture: Posture) -> Posture:
        """Returns the posture with every limb as its own signs have it."""
        dancer = self.dancer
        poses = posture.only(slice(None)).poses(dancer.segments)
        pelvis = self.trunk.carried_pelvis.at(self.times)
        for curves, foot in zip(self.legs, dancer.feet, strict=True):
            links, end = curves.at(self.times)
            sole = dancer.place_leg(poses, curves.limb, pelvis, links.angles(curves.limb)) @ end
            foot.place(poses, sole, sole)
        gestures = Posture.of_poses(dancer.rest, poses, posture.origins)

        chest = self.trunk.chest_frames.parent.at(self.times)
        carrying = chest @ transposed(self.trunk.at(self.times).chest)
        for limb in (*ARMS, HEAD):
            parts = dancer.rest.tree.branch(self._first_part(limb))
            gestures.turns[:, parts] = carrying[:, None] @ self.stand_in.turns[:, parts]
        return gestures

    def _with_stance_of_stand_in(self, posture: Posture) -> Posture:
        """Returns it with each joint turned as the stand-in's is from the standing key pose.

        To blend toward the stand-in itself would keep the legs straight as the trunk goes down.
        """
        plain = posture_of(self.dancer, rows_of(self.dancer, [STANDING], np.zeros(1)))
        ends = np.where(self.is_early, 0, -1)
        stand_in = self.stand_in.only(ends)
        # The keyed thighs have not gone with a pelvis that leans, so these leave that out too.
        facing = about(Y, self.trunk.front.at(self.times)[ends])
        stand_in.turns[:, self.dancer.trunk[0]] = facing
        local = posture.local() @ transposed(plain.local()) @ stand_in.local()
        # A hip turns out before it bends, so that the knee goes out over its foot as in a plié.
        for thigh in (leg.parts[0] for leg in self.dancer.legs):
            turnout = stand_in.turns[:, thigh] @ transposed(facing @ plain.turns[:, thigh])
            pelvis = posture.turns[:, posture.rest.tree.parent[thigh]]
            local[:, thigh] = transposed(pelvis) @ turnout @ posture.turns[:, thigh]
        return Posture.of_local(posture.rest, posture.origins, local)

    def _first_part(self, limb: Part) -> int:
        if limb == HEAD:
            return self.dancer.part("neck")
        return (self.dancer.arms if limb in ARMS else self.dancer.legs)[limb.number].parts[0]

    def _blend_limb(self, posture: Posture, other: Posture, limb: Part, weights: Floats) -> None:
        if not weights.any():
            return
        tree = self.dancer.rest.tree
        own, theirs = posture.local(), other.local()
        for part in tree.branch(self._first_part(limb)):
            local = blended_steadily(own[:, part], theirs[:, part], weights)
            posture.turns[:, part] = posture.turns[:, tree.parent[part]] @ local

    def _join_stand_in(self, posture: Posture, standing: Floats) -> None:
        """Moves the body to be just where the stand-in is, as the spell begins and ends."""
        offsets = self.stand_in.origins - posture.origins
        if self.spell.span.start >= self.times[0] - _JOINING_TIME:
            posture.origins += (standing * self.is_early)[:, None] * offsets[0]
        if self.spell.span.end <= self.times[-1] + _JOINING_TIME:
            posture.origins += (standing * ~self.is_early)[:, None] * offsets[-1]

    def _supports(self) -> dict[str, Support]:
        count = len(self.times)
        keys = self.spell.keys
        supports = {}
        for stay in self.floor.stays[self.number]:
            name = stay.support
            if name not in supports:
                bears = key_weights(
                    self.spell, self.times, [name in key.pose.bears for key in keys]
                )
                unknown = np.full((count, 3), np.nan), np.full(count, np.nan)
                supports[name] = Support(
                    np.zeros(count, bool), bears > 0, *unknown, np.zeros(count)
                )
            rows = rows_in(self.times, stay.start, stay.end + 1e-6)
            down = rows.start + np.flatnonzero(self.floor.is_down(stay, self.times[rows]))
            supports[name].is_down[down] = True
            if stay.place is not None:
                supports[name].places[down] = stay.place
                supports[name].yaws[down] = stay.yaw
        for name, start, end in self.floor.paths[self.number].swings:
            rows = rows_in(self.times, start, end)
            height = _KNEE_STEP_HEIGHT if name in KNEES else _STEP_HEIGHT
            arc = np.sin(np.pi * (self.times[rows] - start) / (end - start)) ** 2
            supports[name].clearances[rows] = height * self.dancer.leg_length * arc
        return supports

    def _ground(self) -> Ground:
        is_free = np.zeros(self.stand_in.turns.shape[:2], dtype=bool)
        for limb, weights in self.own.items():
            is_free[:, self.dancer.rest.tree.branch(self._first_part(limb))] = (
                weights[:, None] > 0.9
            )
        span = self.spell.span
        from_ends = np.minimum(self.times - span.start, span.end - self.times)
        envelope = ease(from_ends / _JOINING_TIME) * (1 - posing_weights(self.spell, self.times))
        return Ground(self.supports, is_free, is_held(self.spell, self.times), envelope)
