"""One connected figure's poses, in a form that can be bent and blended."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...body.kinematics import heads
from ...body.limits import excess, within_limits
from ...body.rest import Rest, against_parents
from ...geometry.arrays import Floats, apply, dot, length, transposed, unit
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import about, blended, shortest_turn, to_matrix, to_quaternion
from ..motion import Motion
from ..tracks import bracket
from .segments import Poses, Segment
from .two_bone_ik import Limb


@dataclass(eq=False)
class Posture:
    rest: Rest
    origins: Floats  # by sample, the root part's centre
    turns: Floats  # by sample and part, its orientation in the scene

    @classmethod
    def of_poses(cls, rest: Rest, poses: Poses, origins: Floats) -> "Posture":
        turns = np.empty((len(origins), len(rest.figure.parts), 3, 3))
        for part, segment in poses.segments.items():
            turns[:, segment.parts] = segment.placed(origins, poses.turns[part]).orientations
        return cls(rest, origins, turns)

    @classmethod
    def of_local(cls, rest: Rest, origins: Floats, local: Floats) -> "Posture":
        turns = local.copy()
        for part in rest.tree.order[1:]:
            turns[:, part] = turns[:, rest.tree.parent[part]] @ local[:, part]
        return cls(rest, origins, turns)

    @classmethod
    def at_rest(cls, rest: Rest) -> "Posture":
        return cls(rest, rest.ellipsoids().centres[None, rest.root], rest.orientations[None].copy())

    @classmethod
    def in_turn(cls, pieces: Sequence["Posture"]) -> "Posture":
        origins, turns = zip(*((each.origins, each.turns) for each in pieces), strict=True)
        return cls(pieces[0].rest, np.concatenate(origins), np.concatenate(turns))

    def __len__(self) -> int:
        return len(self.origins)

    def only(self, rows: Any) -> "Posture":
        """A copy."""
        return Posture(self.rest, self.origins[rows].copy(), self.turns[rows].copy())

    def put(self, rows: Any, other: "Posture") -> None:
        self.origins[rows], self.turns[rows] = other.origins, other.turns

    def at(self, samples: Floats, times: Floats) -> "Posture":
        """At other times than those of its `samples`. It holds still beyond its ends."""
        before, share = bracket(samples, times)
        found, between = self.only(before), share > 0
        after = self.only(before[between] + 1)
        found.put(between, found.only(between).toward(after, share[between]))
        return found

    def local(self) -> Floats:
        """Each part's orientation against its parent's. The root's is in the scene."""
        return against_parents(self.turns, self.rest.tree)

    def toward(self, other: "Posture", share: Floats) -> "Posture":
        """Joint by joint. `share` is by sample, or by sample and part."""
        share = np.broadcast_to(
            share.reshape(len(self), -1 if len(self) else 1), self.turns.shape[:2]
        )
        origins = self.origins + share[:, [self.rest.root]] * (other.origins - self.origins)
        return self.of_local(self.rest, origins, blended(self.local(), other.local(), share))

    def moved(self, turn: Floats, shift: Floats) -> "Posture":
        """As a whole: turned about the scene's origin, and then shifted."""
        return Posture(self.rest, self.origins @ turn.T + shift, turn @ self.turns)

    def ellipsoids(self) -> Ellipsoids:
        figure = self.rest.figure
        centres = self.rest.centres(self.turns) + self.origins[:, None]
        return Ellipsoids(centres, self.turns, np.broadcast_to(figure.semi_axes, centres.shape))

    def joints(self) -> Floats:
        """By sample and part, the point that it hangs from."""
        tree, offsets = self.rest.tree, self.rest.figure.offsets
        return heads(tree, offsets, self.ellipsoids().centres, self.turns)

    def poses(self, segments: dict[int, Segment]) -> Poses:
        """Of these segments, with their joints in the scene."""
        joints = self.joints()
        return Poses(
            segments, *({p: each[:, p] for p in segments} for each in (self.turns, joints))
        )

    def links(self, limb: Limb) -> tuple[Floats, Floats]:
        """By sample: from the limb's base to its middle joint, and from there to its end."""
        upper, lower = (self.turns[:, limb.parts[n]] @ limb.links[n] for n in (0, 1))
        return upper, lower

    def centre_of_mass(self) -> Floats:
        return self.rest.figure.centre_of_mass(self.ellipsoids())

    def motion(self, frames: Floats) -> Motion:
        still = Motion.of_rest(self.rest).held(frames)
        return replace(still, centres=self.ellipsoids().centres, orientations=self.turns)

    def turn(self, part: int, turns: Floats) -> None:
        """Turns a part about its joint, with all that hangs on it."""
        branch = self.rest.tree.branch(part)
        self.turns[:, branch] = turns[:, None] @ self.turns[:, branch]

    def orient(self, part: int, orientations: Floats) -> None:
        # By way of a quaternion, or rounding errors would treble with each call.
        self.turn(part, to_matrix(to_quaternion(orientations @ transposed(self.turns[:, part]))))

    def strain(self, parts: Iterable[int]) -> Floats:
        """By sample, the most degrees that the joints which these hang on are past a limit."""
        local, limits = self.local(), self.rest.limits
        found = [excess(local[:, e], limits[e]).max(axis=1) for e in parts if e in limits]
        most: Floats = np.max([np.zeros(len(self)), *found], axis=0)
        return most

    def limit(self, parts: Iterable[int]) -> None:
        """Brings the joints that these hang on inside their limits."""
        tree = self.rest.tree
        for part in parts:
            if limits := self.rest.limits.get(part):
                parent = self.turns[:, tree.parent[part]]
                self.orient(
                    part, parent @ within_limits(transposed(parent) @ self.turns[:, part], limits)
                )

    def unlock(self, limb: Limb) -> None:
        """Straightens an elbow or a knee where it is bent a little backward. Its end stays."""
        upper, lower, end = limb.parts
        (first, second), kept = self.links(limb), self.turns[:, end].copy()
        hinge = limb.hinge.front * self.turns[:, upper] @ limb.alignments[0, 0]
        bends = np.arctan2(dot(np.cross(first, second), hinge), dot(first, second))
        if (back := (-bends).clip(0)).max() > 1e-9:
            self.turn(upper, about(hinge, -back * limb.lengths[1] / limb.lengths.sum()))
            self.turn(lower, about(hinge, back))
            self.orient(end, kept)

    def move_end(self, limb: Limb, goals: Floats) -> None:
        """Takes a wrist or an ankle as near these places as it goes, with the least change.

        The hand or the foot keeps its orientation.
        """
        upper, lower, end = limb.parts
        root, middle, tip = self.joints()[:, limb.parts].swapaxes(0, 1)
        first, second, kept = middle - root, tip - middle, self.turns[:, end].copy()
        # A limb that is all but straight has no plane of its own, and takes its hinge's.
        hinge = limb.hinge.front * self.turns[:, upper] @ limb.alignments[0, 0]
        across = np.cross(unit(first), unit(second))
        across *= np.where(dot(across, hinge) < 0, -1.0, 1.0)[:, None]
        axis = unit(across + 0.02 * hinge)
        was = np.arctan2(dot(np.cross(first, second), axis), dot(first, second))
        change = np.copysign(limb.reaching(goals - root, was).bend, was + 0.02) - was
        # A knee that is locked back comes forward by degrees, or rounding would make it snap.
        slack = np.where(was < 0, 5e-5 * limb.lengths.sum(), 1e-6)
        change *= np.minimum(np.abs(length(goals - root) - length(tip - root)) / slack, 1)
        bend = about(axis, change)
        self.turn(lower, bend)
        self.turn(upper, shortest_turn(unit(first + apply(bend, second)), unit(goals - root)))
        self.orient(end, kept)
