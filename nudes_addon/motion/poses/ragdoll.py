"""A figure as rigid bodies for a physics engine, and its poses from theirs."""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from ...body.girdle import girdles_of
from ...body.limits import within_limits
from ...body.rest import Rest
from ...geometry.arrays import Floats, transposed
from ...geometry.contact import contact
from ...geometry.rotations import X, Y, Z, about, angle_between
from ..easing import ease
from .balance import Ground
from .posture import Posture
from .segments import Segment, segments_of

_LIGHTEST = 0.004  # of the whole; a lighter part is fixed to its parent, or the solver would shake
_UNLIMITED = np.radians([[-50, 50], [-25, 25], [-35, 35]])  # for a joint that has no limits
_WIDEST = np.radians([170, 60, 120])  # past these, the engine's angles go astray
_GROWTH, _GIVE = np.radians([6, 1.5, 3]), np.radians(3)
_CLOSE = 0.006  # of the figure's height


@dataclass(frozen=True, eq=False)
class Ragdoll:
    """Each body is a segment, with its origin at its centre of mass, on its leading part's axes."""

    rest: Rest
    bodies: dict[int, Segment]
    start: Posture  # its one sample is the pose in which it goes limp

    @classmethod
    def of(cls, start: Posture, limp: int) -> "Ragdoll":
        """`limp` is the part that goes limp, with all that hangs on it."""
        rest, masses = start.rest, start.rest.figure.masses()
        carried = np.array([masses[rest.tree.branch(part)].sum() for part in range(len(masses))])
        leads = ~rest.details() & (carried > _LIGHTEST * masses.sum())
        # A body as light as a collar bone, between two heavy ones, would make the engine shake.
        for girdle in girdles_of(rest).values():
            leads[girdle.parts] = False
        posed = Rest(rest.figure, rest.roles, rest.tree, start.turns[0])
        return cls(
            rest, segments_of(posed, {rest.root, limp, *np.flatnonzero(leads).tolist()}), start
        )

    def placed(self, posture: Posture) -> dict[int, tuple[Floats, Floats]]:
        """By body, its origins and orientations."""
        joints = posture.joints()
        return {
            part: (
                joints[:, part] + posture.turns[:, part] @ body.centre_of_mass,
                posture.turns[:, part],
            )
            for part, body in self.bodies.items()
        }

    def pushed(
        self, before: Posture, limp: list[int], shove: Floats
    ) -> dict[int, tuple[Floats, Floats]]:
        """The bodies a moment earlier, set back so that they have this much farther to go.

        A push on the whole figure is at its shoulders, and leaves its feet behind.
        """
        placed, lowest = self.placed(before), before.ellipsoids().lowest().min()
        for part in limp:
            origins, turns = placed[part]
            height = (origins[0, 1] - lowest) / (0.8 * self.rest.stature())
            placed[part] = origins - shove * (height if self.rest.root in limp else 1), turns
        return placed

    def hull(self, part: int) -> Floats:
        """Points on a body's surface, from its origin."""
        rank = np.arange(120) + 0.5
        height, round_ = 1 - rank / 60, rank * np.pi * (3 - 5**0.5)
        ways = np.column_stack([np.cos(round_), height, np.sin(round_)])
        ways[:, ::2] *= np.sqrt(1 - height**2)[:, None]
        body = self.bodies[part]
        points = body.shape.only(slice(None), None).farthest(ways)
        outermost = points[(points * ways).sum(axis=2).argmax(axis=0), np.arange(len(ways))]
        result: Floats = outermost - body.centre_of_mass
        return result

    def ranges(self, limp: list[int]) -> dict[int, Floats]:
        """By body and axis, the least and the most radians from the starting pose.

        They are turns about x, y and z in that order, which is how an engine limits a joint.
        """
        tree, start = self.rest.tree, self.start.local()[0]
        joints = {p: self.rest.figure.joints[tree.joint[p]] for p in limp if p != self.rest.root}
        return {
            part: _box_within(start[part], joint.limits) if joint.limits else _UNLIMITED
            for part, joint in joints.items()
        }

    def overlapping(self) -> list[tuple[int, int]]:
        """The bodies, other than neighbours, that must be let pass through each other."""
        leaders = {part: lead for lead, body in self.bodies.items() for part in body.parts}
        pairs = np.array(list(combinations(leaders, 2))).reshape(-1, 2)
        near = np.zeros(len(pairs), dtype=bool)
        for pose in (self.start, Posture.at_rest(self.rest)):
            one, other = (pose.ellipsoids().only(0, each) for each in pairs.T)
            near |= contact(one, other).distance < _CLOSE * self.rest.stature()
        found = {(leaders[first], leaders[second]) for first, second in pairs[near].tolist()}
        parents = {part: body.parent for part, body in self.bodies.items()}
        return sorted((a, b) for a, b in found if a != b and parents[a] != b and parents[b] != a)

    def posture(
        self, animated: Posture, moved: dict[int, tuple[Floats, Floats]], ground: Ground
    ) -> Posture:
        """With these bodies as the engine moved them. The joints are whole, and within limits."""
        posture = animated.only(slice(None))
        for part in (part for part in self.bodies if part in moved):
            own = self.bodies[part].parts
            held = transposed(self.start.turns[0, part]) @ self.start.turns[0, own]
            posture.turns[:, own] = moved[part][1][:, None] @ held
        if self.rest.root in moved:
            origins, turns = moved[self.rest.root]
            posture.origins = origins - turns @ self.bodies[self.rest.root].centre_of_mass
        self._mend(posture, [part for part in self.bodies if part in moved], ground)
        return posture

    def _mend(self, posture: Posture, limp: list[int], ground: Ground) -> None:
        """The engine's limits give a little, and so does its ground."""
        limited = posture.only(slice(None))
        limited.limit(limp)
        # A joint that began past its limit is brought in gently.
        posture.put(slice(None), posture.toward(limited, ease(np.arange(len(posture)) / 6)))
        if self.rest.root not in limp:
            return
        points, near = posture.ellipsoids().bottoms(), _CLOSE * self.rest.stature()
        gaps = points[..., 1] - ground(points.reshape(-1, 3)).reshape(len(points), -1)
        # What lies far under the top of the ground is beside a wall, or under a table.
        gap = np.where(gaps < -0.15 * self.rest.stature(), 4 * near, gaps).min(axis=1)
        posture.origins[:, 1] -= gap * (1 - ease(gap / near - 1))


def _box_within(start: Floats, limits: tuple[float, ...]) -> Floats:
    """Grows each face in turn for as long as the box keeps about inside the limits."""

    def astray(box: Floats) -> float:
        x, y, z = (each.ravel() for each in np.meshgrid(*np.linspace(box[:, 0], box[:, 1], 3).T))
        turns = start @ about(X, x) @ about(Y, y) @ about(Z, z)
        return float(angle_between(turns, within_limits(turns, limits)).max())

    box = np.zeros((3, 2))
    allowed, faces = astray(box) + _GIVE, list(product(range(3), range(2)))
    while faces:
        for axis, end in list(faces):
            grown = box.copy()
            grown[axis, end] += (2 * end - 1) * _GROWTH[axis]
            if abs(grown[axis, end]) < _WIDEST[axis] and astray(grown) < allowed:
                box = grown
            else:
                faces.remove((axis, end))
    return box
