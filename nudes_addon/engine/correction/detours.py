"""Chooses a limb's way round an obstacle, which descent cannot do.

A limb that passes right through something is pushed both ways at once. So every correction in the
`lattice` is scored in every sample, with the limb as a row of spheres, and the cheapest smooth path
through those is what the solver starts from.

In the shapes, S counts samples, C the lattice's nodes, B spheres and O obstacles. The *limb frame*
has its origin at the limb's base, its y up the line from the limb's end, and the limb's size as its
unit. Lengths are in that unit unless they are said to be in the scene.
"""

from typing import Any, NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, Indices, apply, length, transposed, unit
from ...geometry.rotations import X, about, shortest_turn, to_rotation_vector
from ..solver.kinematics import Linkage
from ..solver.limit_task import allowed_angles
from .chains import Chain
from .lattice import BASE_ROTATIONS, FLEXIONS, NODES, ZERO_NODE, cheapest_path, node_efforts
from .scene import Scene, Stretch

# Single precision is exact enough for spheres, and takes half the time. Its arrays pass as Floats.
_SINGLE: Any = np.float32

# The spheres lie at these fractions of each part's longest semi-axis.
_SPHERE_OFFSETS = np.array([-0.72, -0.25, 0.25, 0.72])
_SPHERE_ERROR = 0.012  # The spheres may show an overlap this deep where the parts have none.
_OBSTACLE_RANGE = 1.15  # A part that is farther than this from the limb's base is no obstacle.
_OBSTACLE_RADIUS = 0.1  # This is half the thickness of a typical obstacle.
# An overlap deeper than this costs far more, or a quick limb would do best to go right through.
_STEEP_DEPTH = 0.015
_IGNORED_EXCESS = 3.0  # Descent will correct this many degrees past a limit.
_DEPTH_PER_DEGREE = 0.016  # A degree past a limit is as bad as an overlap this deep.
# Against moving the limb by some length, these weigh an overlap, and a pinned sphere's movement.
_VIOLATION_WEIGHT = 400.0
_PINNED_WEIGHT = 1.5
_SPREAD_TIME = 0.093  # A violation also counts in the samples within this many seconds of it.


class _Spheres(NamedTuple):
    """The limb as a row of spheres.

    Attributes:
        parts: The part that each lies in, (B,).
        radii: Their radii, (B,).
        centres: Their centres in the limb frame, at each of the flexions, (S, flexions, B, 3).
    """

    parts: Indices
    radii: Floats
    centres: Floats


class DetourSearch:
    """The search for one limb's detour in a stretch, with everything else as the linkage has it.

    Attributes:
        upper: The part that hangs on the limb's first joint.
        hinge: The part that hangs on its elbow or knee, or None if the limb has only one joint.
        base: The limb frame's origin in the scene, (S, 3).
        axes: The limb frame's axes in the scene, (S, 3, 3).
    """

    def __init__(self, scene: Scene, limb: Chain, stretch: Stretch, linkage: Linkage) -> None:
        self.scene = scene
        self.limb = limb
        self.stretch = stretch
        self.guide = linkage.guide
        self.joints = linkage.joints
        links = list(dict.fromkeys(dof.part for dof in limb.dofs))
        self.upper = links[0]
        self.hinge = links[1] if len(links) > 1 else None

        self.base = self.joints[:, self.upper]
        has_end_joint = len(links) > 2
        end = self.joints[:, links[-1]] if has_end_joint else self.guide.centres[:, links[-1]]
        upper_axes = self._orientations(self.upper)
        self.axes = shortest_turn(upper_axes[:, :, 1], unit(self.base - end)) @ upper_axes
        self.spheres = self._spheres()

    def correction(self) -> Floats:
        """Returns the best detour, as a correction (S, D) to the limb's own degrees of freedom."""
        windows = self.stretch.windows
        efforts, violations = self._node_costs()
        path = np.zeros(len(efforts), dtype=np.intp)
        for samples in np.split(np.arange(len(efforts)), windows.starts[1:]):
            seconds = windows.seconds[samples]
            costs = efforts[samples] + _VIOLATION_WEIGHT * _spread(violations[samples], seconds)
            path[samples] = cheapest_path(costs, seconds)

        scene_rotations = self.axes @ BASE_ROTATIONS[path // len(FLEXIONS)] @ transposed(self.axes)
        upper_axes = self._orientations(self.upper)
        local_rotations = transposed(upper_axes) @ scene_rotations @ upper_axes
        # A limb's first three degrees of freedom are at its base, and any fourth is its flexion.
        correction = np.zeros((len(path), len(self.limb.dofs)))
        correction[:, :3] = to_rotation_vector(local_rotations)
        correction[:, 3:4] = NODES[path, 3:]
        return correction

    def _node_costs(self) -> tuple[Floats, Floats]:
        """Returns each node's effort, and its violation of limits and obstacles, both (S, C)."""
        envelope = self.stretch.windows.envelope
        efforts = node_efforts(self.limb.side) / (envelope[:, None] ** 2 + 1e-6)
        violations = self._limit_costs()
        is_pinned = self._pinned_spheres()
        for sample, quadrics in enumerate(self._obstacles()):
            centres = self._sphere_centres(sample)
            violations[sample] += self._overlap_costs(sample, centres, quadrics)
            pinned = centres[is_pinned[sample]]
            displacements = pinned - pinned[..., [ZERO_NODE]]
            efforts[sample] += _PINNED_WEIGHT * np.square(displacements).sum(axis=(0, 1))
        return efforts, violations

    def _orientations(self, part: int) -> Floats:
        return self.guide.orientations[:, part]

    def _in_limb_frame(self, points: Floats) -> Floats:
        """Takes points (S, N, 3) from the scene into the limb frame."""
        local: Floats = (points - self.base[:, None]) @ self.axes / self.limb.size
        return local

    def _spheres(self) -> _Spheres:
        parts = np.repeat(self.limb.main_parts, len(_SPHERE_OFFSETS))
        offsets = np.tile(_SPHERE_OFFSETS, len(self.limb.main_parts))
        shapes = self.guide.only(slice(None), parts)
        semi_axes = np.abs(shapes.semi_axes[0])
        long_axes = np.eye(3)[semi_axes.argmax(axis=1)]
        centres = shapes.centres + apply(shapes.shapes(), offsets[:, None] * long_axes)
        middle_radii = np.sort(semi_axes)[:, :2].mean(axis=1)
        radii = middle_radii * np.sqrt(1 - offsets**2) / self.limb.size

        flexed = np.repeat(centres[:, None], len(FLEXIONS), axis=1)
        if self.hinge is not None:
            pivots = self.joints[:, None, [self.hinge]]
            hinge_axes = self._orientations(self.hinge)[:, None]
            rotations = hinge_axes @ about(X, FLEXIONS) @ transposed(hinge_axes)
            is_distal = np.isin(parts, self.scene.finder.tree.branch(self.hinge))
            from_pivots = flexed[:, :, is_distal] - pivots
            flexed[:, :, is_distal] = pivots + from_pivots @ transposed(rotations)
        local = self._in_limb_frame(flexed.reshape(len(flexed), -1, 3))
        return _Spheres(parts, radii, local.reshape(flexed.shape))

    def _sphere_centres(self, sample: int) -> Floats:
        """Returns the spheres' centres at every node, (B, 3, C), in the limb frame."""
        flexed = self.spheres.centres[sample]
        centres: Floats = np.tensordot(BASE_ROTATIONS, flexed, (2, 2)).transpose(3, 1, 0, 2)
        return centres.astype(_SINGLE).reshape(flexed.shape[1], 3, -1)

    def _pinned_spheres(self) -> Flags:
        """Flags the spheres (S, B) whose part is placed by the score, or is in a contact."""
        touches = self.scene.demands.touches
        is_pinned = self.scene.demands.is_written.copy()
        is_pinned[touches.samples, touches.first] = True
        is_pinned[touches.samples, touches.second] = True
        by_sphere: Flags = is_pinned[np.ix_(self.stretch.rows, self.spheres.parts)]
        return by_sphere

    def _limit_costs(self) -> Floats:
        """Returns the square of how far each node is past the limits, as a depth, (S, C)."""
        at_base = self._limit_excess(self.upper, self.axes, BASE_ROTATIONS)
        at_hinge = np.zeros((len(self.base), len(FLEXIONS)))
        if self.hinge is not None:
            hinge_axes = self._orientations(self.hinge)
            at_hinge = self._limit_excess(self.hinge, hinge_axes, about(X, FLEXIONS))
        squares = at_base[:, :, None] ** 2 + at_hinge[:, None] ** 2
        costs: Floats = _DEPTH_PER_DEGREE**2 * squares.reshape(len(squares), -1)
        return costs

    def _limit_excess(self, part: int, axes: Floats, rotations: Floats) -> Floats:
        """Returns the degrees (S, N) by which a part would be past its limits after each rotation.

        The `rotations` (N, 3, 3) are about the `axes` (S, 3, 3). The middle one is the identity.
        """
        if part not in self.scene.limits:
            return np.zeros((len(axes), len(rotations)))
        parent = self.scene.finder.tree.parent[part]
        axes_in_parent = transposed(self._orientations(parent)) @ axes
        part_in_axes = transposed(axes) @ self._orientations(part)
        local = axes_in_parent[:, None] @ rotations @ part_in_axes[:, None]
        angles, allowed = allowed_angles(local, np.array(self.scene.limits[part]))
        excess = length(angles - allowed)
        if self.scene.demands.is_lenient:
            excess = excess - excess[:, [len(rotations) // 2]]
        return (excess - _IGNORED_EXCESS).clip(0)

    def _obstacles(self) -> list[Floats]:
        """Returns each sample's obstacles as quadrics (B, O, 10), which `_quadrics` describes.

        An obstacle is a nearby part. It is inflated by each sphere's radius, so that the quadric is
        about 1 at the centre of a sphere that touches it.
        """
        centres = self._in_limb_frame(self.guide.centres)
        semi_axes = np.abs(self.guide.semi_axes) / self.limb.size
        longest = semi_axes.max(axis=2)
        is_obstacle = length(centres) - longest < _OBSTACLE_RANGE
        is_obstacle &= longest > _OBSTACLE_RADIUS / 2
        is_obstacle[:, self.limb.parts] = False
        samples, parts = np.nonzero(is_obstacle)

        inflations = self.spheres.radii - self._allowed_overlaps(samples, parts) / self.limb.size
        inflated = (semi_axes[samples, parts, None] + inflations[..., None]).clip(_SPHERE_ERROR)
        axes = transposed(self.axes[samples]) @ self.guide.orientations[samples, parts]
        quadrics = _quadrics(centres[samples, parts, None], axes[:, None], inflated)
        # A quadric that is nowhere under 1 stands for a pair that cannot collide.
        quadrics[np.isinf(inflations), -1] += 1
        sample_starts = np.searchsorted(samples, np.arange(1, len(centres)))
        return np.split(quadrics.swapaxes(0, 1).astype(_SINGLE), sample_starts, axis=1)

    def _allowed_overlaps(self, samples: Indices, obstacles: Indices) -> Floats:
        """Returns how deep each sphere may go in each obstacle, (N, B), in the scene's units."""
        finder = self.scene.finder
        sphere_count = len(self.spheres.parts)
        first = np.tile(self.spheres.parts, len(obstacles))
        second = np.repeat(obstacles, sphere_count)
        frames = np.repeat(self.scene.frames[self.stretch.rows[samples]], sphere_count)
        can_collide = finder.hierarchy.counts(first, second)
        allowances = np.where(can_collide, finder.gives(frames, first, second), np.inf)
        return allowances.reshape(-1, sphere_count)

    def _overlap_costs(self, sample: int, centres: Floats, quadrics: Floats) -> Floats:
        """Returns each node's cost (C,) for its spheres' depths in obstacles and in the floor."""
        radii = self.spheres.radii.astype(_SINGLE)
        least_values = (quadrics @ _monomials(centres)).min(axis=1, initial=1)
        depths = (1 - np.sqrt(least_values.clip(0))) * (radii[:, None] + _OBSTACLE_RADIUS)
        if self.scene.finder.stands[self.upper]:
            up = self.axes[sample, 1].astype(_SINGLE)
            heights = up @ centres + float(self.base[sample, 1]) / self.limb.size
            # A sphere that is partly in the floor may stay so, but its centre may not.
            min_heights = np.minimum(heights[:, ZERO_NODE], radii).clip(0)
            depths = np.maximum(depths, min_heights[:, None] - heights)
        squares = np.square((depths - _SPHERE_ERROR).clip(0))
        costs: Floats = (squares * (1 + squares / _STEEP_DEPTH**2)).sum(axis=0)
        return costs


def _quadrics(centres: Floats, axes: Floats, semi_axes: Floats) -> Floats:
    """Returns the coefficients (N, B, 10) of ellipsoids' implicit functions, for `_monomials`.

    The function is (p - centre)' A (p - centre), where A = axes diag(1 / semi_axes^2) axes'. It is
    0 at the centre and 1 on the surface. In this form, one matrix product evaluates all the nodes.
    """
    forms = (axes / semi_axes[:, :, None] ** 2) @ transposed(axes)
    squares = forms[..., (0, 1, 2), (0, 1, 2)]
    products = 2 * forms[..., (0, 1, 2), (1, 2, 0)]
    mapped_centres = apply(forms, centres)
    constants = (mapped_centres * centres).sum(axis=2, keepdims=True)
    return np.concatenate([squares, products, -2 * mapped_centres, constants], axis=2)


def _monomials(points: Floats) -> Floats:
    """Returns xx, yy, zz, xy, yz, zx, x, y, z and 1, as (B, 10, C), of points (B, 3, C)."""
    products = points * points[:, (1, 2, 0)]
    return np.concatenate([points**2, products, points, np.ones_like(points[:, :1])], axis=1)


def _spread(violations: Floats, seconds: Floats) -> Floats:
    """Mixes violations (S, C) evenly with their moving average, as no correction comes at once."""
    sums = np.cumsum(np.pad(violations, ((1, 0), (0, 0))), axis=0)
    starts = np.searchsorted(seconds, seconds - _SPREAD_TIME)
    stops = np.searchsorted(seconds, seconds + _SPREAD_TIME)
    means: Floats = (sums[stops] - sums[starts]) / (stops - starts)[:, None]
    return (violations + means) / 2
