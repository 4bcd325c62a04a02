"""The state of a scene while a script is performed, and the moves that change it."""

from typing import NamedTuple, TypeAlias

import numpy as np

from ...body.figure import Joint
from ...body.tree import Tree
from ...geometry.arrays import Floats, Indices
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.single import Triple, turn_rows
from .limits import MAX_PARTS
from .model import EVERY, WORLD, Script

_FIRST_COLOUR = (255.0, 128.0, 64.0)
_ONES = np.ones(3)

Parts: TypeAlias = slice | Indices  # a slice where it can be, which NumPy moves in place


class RefusedError(Exception):
    """A line that cannot be performed. The performer adds where it is."""


class SkippedError(Exception):
    """A line that has nothing to act on in this frame: a warning."""


class Side(NamedTuple):
    """What moves when a part bends at a joint."""

    parts: Parts
    members: frozenset[int]
    joint: int
    end: int  # the joint's end that stays
    other: int  # the part at that end
    holds_joint: bool  # false when the part is in another figure than the joint


class Stage:
    def __init__(self, script: Script) -> None:
        figure = script.figure
        self.names = figure.parts
        self.size = len(figure.parts)
        # Four homogeneous rows for each part: its x, y and z axes and its centre. One product
        # then moves any set of parts. The extra last entry is `world`.
        self.poses = np.tile(np.eye(4), (self.size + 1, 1, 1))
        self.semi_axes = np.vstack([figure.semi_axes, np.zeros(3)])
        self.colours = np.tile(_FIRST_COLOUR, (self.size, 1))
        self.opacities = np.ones(self.size)
        self.camera = np.array([[0.0, 0.0, 0.0], [500.0, 500.0, 500.0]])
        self.light = np.full(3, 255.0)
        self.joints = [
            j._replace(limits=script.joint_limits.get(i)) for i, j in enumerate(figure.joints)
        ]
        self.offsets = figure.offsets.copy()
        self.joined = np.ones(len(self.joints), dtype=bool)
        # A name passes from joint to joint as ATTACH reuses it.
        self.joint_named = {number: number for number in range(len(self.joints))}
        self.joint_names = script.joint_names
        self.figures = list(script.figures) or [(self.names[0], 0)]
        self.changed = {"semi_axes", "colours", "opacities", "camera", "light", "offsets", "joined"}
        self._relink()
        for part in self._tree.order:
            if (joint := self._tree.joint[part]) >= 0:
                end = self._tree.end[part]
                self.poses[part, 3, :3] = np.subtract(
                    self.pivot(joint, 1 - end), self.offsets[joint, end]
                )

    def _relink(self) -> None:
        links = {i: joint.parts for i, joint in enumerate(self.joints) if self.joined[i]}
        self.ends = np.array([joint.parts for joint in self.joints], dtype=np.intp).reshape(-1, 2)
        self._tree = Tree.of(self.size, links)
        self._sizes = self._tree.sizes()
        self._places = {part: place for place, part in enumerate(self._tree.order)}
        self._groups: dict[int, tuple[Parts, frozenset[int]]] = {}
        for group in self._tree.groups():
            self._groups.update(dict.fromkeys(group, (_selection(group), frozenset(group))))
        self._sides: dict[tuple[int, int | None], Side] = {}

    def real(self, part: int) -> int:
        if part == WORLD:
            raise RefusedError("`world` is only a fixed reference, and cannot stand here")
        return part

    def group(self, part: int) -> tuple[Parts, frozenset[int]]:
        """All that is connected to a part."""
        return self._groups[self.real(part)]

    def figure(self, figure: int) -> Parts:
        if figure == EVERY:
            return slice(0, self.size)
        name, first = self.figures[figure]
        if first is None:
            raise SkippedError(f"no DETACH has made the figure {name!r} yet")
        return self._groups[first][0]

    def joint(self, name: int) -> int:
        joint = self.joint_named.get(name)
        if joint is None or not self.joined[joint]:
            raise SkippedError(f"the joint {self.joint_names[name]!r} is not attached")
        return joint

    def side(self, part: int, joint_name: int) -> Side:
        """The part, and all that hangs on it without crossing the joint."""
        return self._sides.get((part, self.joint_named.get(joint_name))) or self._find_side(
            part, self.joint(joint_name)
        )

    def beyond(self, joint: int, end: int) -> Side:
        """All that lies across a joint from one of its ends."""
        part = self.joints[joint].parts[1 - end]
        return self._sides.get((part, joint)) or self._find_side(part, joint)

    def _find_side(self, part: int, joint: int) -> Side:
        members = self.group(part)[1]
        ends = self.joints[joint].parts
        child_end = int(self._tree.joint[ends[1]] == joint)
        child = ends[child_end]
        start = self._places[child]
        below = frozenset(self._tree.order[start : start + self._sizes[child]])
        members, end = (below, 1 - child_end) if part in below else (members - below, child_end)
        side = Side(
            _selection(sorted(members)), members, joint, end, ends[end], ends[1 - end] in members
        )
        self._sides[part, joint] = side
        return side

    def centre(self, part: int) -> Triple:
        centre: Triple = self.poses[part, 3, :3].tolist()
        return centre

    def axis(self, part: int, axis: int) -> Triple:
        direction: Triple = self.poses[part, axis, :3].tolist()
        return direction

    def pivot(self, joint: int, end: int) -> Triple:
        (xx, xy, xz, _), (yx, yy, yz, _), (zx, zy, zz, _), (cx, cy, cz, _) = self.poses[
            self.joints[joint].parts[end]
        ].tolist()
        x, y, z = self.offsets[joint, end].tolist()
        return (
            cx + x * xx + y * yx + z * zx,
            cy + x * xy + y * yy + z * zy,
            cz + x * xz + y * yz + z * zz,
        )

    def ellipsoids(self, parts: Parts | int) -> Ellipsoids:
        poses = self.poses[parts]
        orientations = poses[..., :3, :3].swapaxes(-1, -2)
        return Ellipsoids(poses[..., 3, :3], orientations, self.semi_axes[parts])

    def lowest(self, parts: Parts) -> float:
        heights = self.poses[parts, :, 1]
        reaches = heights[:, :3] * self.semi_axes[parts]
        reaches *= reaches
        lowest: float = min((heights[:, 3] - np.sqrt(reaches.dot(_ONES))).tolist())
        return lowest

    def turn(self, parts: Parts, pivot: Triple, axis: Triple, radians: float) -> None:
        rows = self.poses[parts]
        self.poses[parts] = (
            rows.reshape(-1, 4).dot(turn_rows(pivot, axis, radians)).reshape(rows.shape)
        )

    def bend(self, side: Side, axis: Triple, radians: float) -> None:
        if abs(radians) > 1e-12:  # scripts hold a pose by bending to it again in every frame
            self.turn(side.parts, self.pivot(side.joint, side.end), axis, radians)

    def shift(self, parts: Parts, by: Triple | Floats) -> None:
        self.poses[parts, 3, :3] += by

    def place_end(self, joint: int, end: int, point: Triple) -> None:
        """Sets a joint's offset in one of its parts so that it lies at a point of the scene."""
        pose = self.poses[self.joints[joint].parts[end], :, :3]
        self.offsets[joint, end] = pose[:3] @ (np.asarray(point) - pose[3])
        self.changed.add("offsets")

    def undo(self, joint: int) -> None:
        self.joined[joint] = False
        self.changed.add("joined")
        self._relink()

    def join(self, name: int, joint: Joint, point: Triple) -> None:
        if joint not in self.joints:
            if len(self.joints) >= MAX_PARTS:
                raise RefusedError(f"over the limit of {MAX_PARTS:,} joints")
            self.joints.append(joint)
            self.offsets = np.concatenate([self.offsets, np.zeros((1, 2, 3))])
            self.joined = np.append(self.joined, False)
        number = self.joint_named[name] = self.joints.index(joint)
        self.joined[number] = True
        self.changed.add("joined")
        for end in (0, 1):
            self.place_end(number, end, point)
        self._relink()


def _selection(parts: list[int]) -> Parts:
    first, last = min(parts), max(parts)
    return slice(first, last + 1) if last - first + 1 == len(parts) else np.array(parts)
