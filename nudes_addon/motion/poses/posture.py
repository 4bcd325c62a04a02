"""The poses of one connected figure over time, in a form that can be bent and blended.

A Motion stores every part's centre. A Posture stores only the root's, and finds the others by
forward kinematics, so no change to it can pull a joint apart.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...body.kinematics import heads
from ...body.limits import excess, within_limits
from ...body.rest import Rest, against_parents
from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import about, blended, shortest_turn, to_matrix, to_quaternion
from ..motion import Motion
from ..tracks import bracket
from .segments import Poses, Rows, Segment
from .two_bone_ik import Limb

# A limb that is bent by less than about this many radians counts as straight. It has no plane of
# its own, so it bends about its hinge's axis, and in the natural direction.
_NEARLY_STRAIGHT = 0.02
# The change of reach over which a new bend fades in. It is wider for a hyperextended joint, which
# rounding errors would otherwise snap forward.
_REACH_DEAD_ZONE = 1e-6  # millimetres
_HYPEREXTENDED_DEAD_ZONE = 5e-5  # lengths of the limb
_STANDING_HYPEREXTENSION = 0.01  # A joint so many radians past straight is not there by rounding.


@dataclass(eq=False)
class Posture:
    """A figure's pose at each of a number of samples.

    Attributes:
        rest: The figure.
        origins: The root part's centre in the scene, (samples, 3), in millimetres.
        turns: Each part's orientation in the scene, (samples, parts, 3, 3).
    """

    rest: Rest
    origins: Floats
    turns: Floats

    @classmethod
    def of_poses(cls, rest: Rest, poses: Poses, origins: Floats) -> "Posture":
        """Builds one from the poses of the figure's segments, all of which must be placed."""
        turns = np.empty((len(origins), len(rest.figure.parts), 3, 3))
        for part, segment in poses.segments.items():
            turns[:, segment.parts] = segment.placed(origins, poses.turns[part]).orientations
        return cls(rest, origins, turns)

    @classmethod
    def of_local(cls, rest: Rest, origins: Floats, local: Floats) -> "Posture":
        """Builds one from each part's orientation against its parent, as `local` gives them."""
        turns = local.copy()
        for part in rest.tree.order[1:]:
            turns[:, part] = turns[:, rest.tree.parent[part]] @ local[:, part]
        return cls(rest, origins, turns)

    @classmethod
    def at_rest(cls, rest: Rest) -> "Posture":
        """Builds one sample of the rest pose."""
        origins = rest.ellipsoids().centres[None, rest.root]
        return cls(rest, origins, rest.orientations[None].copy())

    @classmethod
    def in_turn(cls, pieces: Sequence["Posture"]) -> "Posture":
        """Concatenates the samples of several postures of one figure."""
        origins = np.concatenate([piece.origins for piece in pieces])
        turns = np.concatenate([piece.turns for piece in pieces])
        return cls(pieces[0].rest, origins, turns)

    def __len__(self) -> int:
        return len(self.origins)

    def only(self, rows: Rows) -> "Posture":
        """Returns a copy of some of the samples."""
        return Posture(self.rest, self.origins[rows].copy(), self.turns[rows].copy())

    def put(self, rows: Rows, other: "Posture") -> None:
        """Overwrites some of the samples in place."""
        self.origins[rows] = other.origins
        self.turns[rows] = other.turns

    def at(self, samples: Floats, times: Floats) -> "Posture":
        """Resamples it at `times`, given the times of its own `samples`.

        It holds still before its first sample and after its last.
        """
        before, share = bracket(samples, times)
        resampled = self.only(before)
        is_between = share > 0
        earlier = resampled.only(is_between)
        later = self.only(before[is_between] + 1)
        resampled.put(is_between, earlier.toward(later, share[is_between]))
        return resampled

    def local(self) -> Floats:
        """Returns each part's orientation against its parent's. The root's is in the scene."""
        return against_parents(self.turns, self.rest.tree)

    def toward(self, other: "Posture", share: Floats) -> "Posture":
        """Blends toward another posture, by spherical interpolation of each joint.

        `share` has shape (samples,) or (samples, parts). 0 gives this one, and 1 the other.
        """
        columns = -1 if len(self) else 1  # NumPy cannot infer a size from an empty array.
        share = np.broadcast_to(share.reshape(len(self), columns), self.turns.shape[:2])
        root_share = share[:, [self.rest.root]]
        origins = self.origins + root_share * (other.origins - self.origins)
        local = blended(self.local(), other.local(), share)
        return self.of_local(self.rest, origins, local)

    def moved(self, turn: Floats, shift: Floats) -> "Posture":
        """Returns it turned about the scene's origin by one matrix, and then shifted."""
        return Posture(self.rest, self.origins @ turn.T + shift, turn @ self.turns)

    def ellipsoids(self) -> Ellipsoids:
        """Returns the parts in the scene, as an array (samples, parts)."""
        centres = self.rest.centres(self.turns) + self.origins[:, None]
        semi_axes = np.broadcast_to(self.rest.figure.semi_axes, centres.shape)
        return Ellipsoids(centres, self.turns, semi_axes)

    def joints(self) -> Floats:
        """Returns the point in the scene that each part hangs from, (samples, parts, 3)."""
        centres = self.ellipsoids().centres
        return heads(self.rest.tree, self.rest.figure.offsets, centres, self.turns)

    def poses(self, segments: dict[int, Segment]) -> Poses:
        """Returns the poses of these segments, with their joints in the scene."""
        all_joints = self.joints()
        turns = {part: self.turns[:, part] for part in segments}
        joints = {part: all_joints[:, part] for part in segments}
        return Poses(segments, turns, joints)

    def links(self, limb: Limb) -> tuple[Floats, Floats]:
        """Returns the scene's vectors down a limb's upper and lower link, each (samples, 3)."""
        upper = self.turns[:, limb.parts[0]] @ limb.links[0]
        lower = self.turns[:, limb.parts[1]] @ limb.links[1]
        return upper, lower

    def centre_of_mass(self) -> Floats:
        """Returns the figure's centre of mass in the scene, (samples, 3)."""
        return self.rest.figure.centre_of_mass(self.ellipsoids())

    def motion(self, frames: Floats) -> Motion:
        """Returns it as a Motion whose samples fall on these frames."""
        still = Motion.of_rest(self.rest).held(frames)
        return replace(still, centres=self.ellipsoids().centres, orientations=self.turns)

    def turn(self, part: int, turns: Floats) -> None:
        """Turns a part about its joint, with all that hangs on it.

        `turns` are rotations on the scene's axes, (samples, 3, 3).
        """
        branch = self.rest.tree.branch(part)
        self.turns[:, branch] = turns[:, None] @ self.turns[:, branch]

    def orient(self, part: int, orientations: Floats) -> None:
        """Turns a part to these orientations in the scene, with all that hangs on it."""
        change = orientations @ transposed(self.turns[:, part])
        # A quaternion makes the change orthonormal, or rounding errors would treble with each call.
        self.turn(part, to_matrix(to_quaternion(change)))

    def strain(self, parts: Iterable[int]) -> Floats:
        """Returns the most degrees that any of these parts' joints is past a limit, (samples,)."""
        local = self.local()
        limits = self.rest.limits
        excesses = [np.zeros(len(self))]
        for part in parts:
            if part in limits:
                excesses.append(excess(local[:, part], limits[part]).max(axis=1))
        worst: Floats = np.max(excesses, axis=0)
        return worst

    def limit(self, parts: Iterable[int]) -> None:
        """Clamps the joints that these parts hang on to their limits."""
        for part in parts:
            if limits := self.rest.limits.get(part):
                parent = self.turns[:, self.rest.tree.parent[part]]
                local = transposed(parent) @ self.turns[:, part]
                self.orient(part, parent @ within_limits(local, limits))

    def unlock(self, limb: Limb) -> None:
        """Straightens an elbow or a knee wherever it is slightly hyperextended.

        The hand or the foot keeps its orientation, and very nearly its place.
        """
        upper, lower, end = limb.parts
        hinge_axis = self._hinge_axis(limb)
        flexion = _signed_angle(*self.links(limb), hinge_axis)
        hyperextension = (-flexion).clip(0)
        if hyperextension.max() > 1e-9:
            end_orientation = self.turns[:, end].copy()
            # The upper link turns back by its share, which keeps the limb's end on the same line.
            upper_turn = -hyperextension * limb.lengths[1] / limb.lengths.sum()
            self.turn(upper, about(hinge_axis, upper_turn))
            self.turn(lower, about(hinge_axis, hyperextension))
            self.orient(end, end_orientation)

    def move_end(self, limb: Limb, goals: Floats) -> None:
        """Takes a wrist or an ankle as near to `goals` as it can go, by two-bone IK.

        `goals` are places in the scene, (samples, 3). The limb bends in the plane that it is
        already in, and then swings by the shortest arc. The hand or foot keeps its orientation.
        """
        upper, lower, end = limb.parts
        root, middle, tip = self.joints()[:, limb.parts].swapaxes(0, 1)
        upper_link = middle - root
        lower_link = tip - middle
        to_goal = goals - root
        end_orientation = self.turns[:, end].copy()

        axis = _bending_axis(upper_link, lower_link, self._hinge_axis(limb))
        flexion = _signed_angle(upper_link, lower_link, axis)
        bend = about(axis, _flexion_change(limb, flexion, tip - root, to_goal))
        self.turn(lower, bend)

        to_tip = upper_link + apply(bend, lower_link)
        self.turn(upper, shortest_turn(unit(to_tip), unit(to_goal)))
        self.orient(end, end_orientation)

    def _hinge_axis(self, limb: Limb) -> Floats:
        """Returns the axis in the scene about which a positive turn flexes the elbow or knee."""
        axis: Floats = limb.hinge.front * self.turns[:, limb.parts[0]] @ limb.alignments[0, 0]
        return axis


def _signed_angle(start: Floats, end: Floats, axis: Floats) -> Floats:
    """Returns the radians from one array of vectors to another, about unit axes."""
    angle: Floats = np.arctan2(dot(np.cross(start, end), axis), dot(start, end))
    return angle


def _bending_axis(upper_link: Floats, lower_link: Floats, hinge_axis: Floats) -> Floats:
    """Returns the unit normal of a limb's plane, on the same side as its hinge's axis."""
    normal = np.cross(unit(upper_link), unit(lower_link))
    normal *= np.where(dot(normal, hinge_axis) < 0, -1.0, 1.0)[:, None]
    return unit(normal + _NEARLY_STRAIGHT * hinge_axis)


def _flexion_change(limb: Limb, flexion: Floats, to_tip: Floats, to_goal: Floats) -> Floats:
    """Returns the radians to add to a limb's flexion, for it to be as long as `to_goal`.

    A joint that is clearly hyperextended stays on that side of straight.
    """
    bend = limb.reaching(to_goal, flexion).bend
    change: Floats = np.copysign(bend, flexion + _NEARLY_STRAIGHT) - flexion
    hyperextended_zone = _HYPEREXTENDED_DEAD_ZONE * limb.lengths.sum()
    dead_zone = np.where(flexion < 0, hyperextended_zone, _REACH_DEAD_ZONE)
    reach_change = np.abs(length(to_goal) - length(to_tip))
    fade = np.minimum(reach_change / dead_zone, 1)
    # Within its dead zone, a joint that stands hyperextended makes up the reach on that side.
    backward = limb.reaching(to_tip, flexion).bend - bend
    stays_back = backward + (2 * fade - 1).clip(0) * (change - backward)
    faded: Floats = np.where(flexion < -_STANDING_HYPEREXTENSION, stays_back, fade * change)
    return faded
