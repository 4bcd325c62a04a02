"""Keeps a hand that touches the source's body touching a character of other proportions.

The body is divided into regions: the trunk, the head, and each bone of a limb. Each has a core,
which is a line segment or a point inside it. A touch is described by a place along the core and a
direction out from there, which mean the same on any body. The character's hand comes in along
that direction until it meets the character's own skin.

An argument called `samples` is a mask that picks some of the movement's samples.
"""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ...body.humanoid import ARMS, LEGS
from ...geometry.arrays import Flags, Floats, apply, dot, length, transposed, unit
from ...motion.filters import nearness, smoothed
from ...motion.poses.retarget import Movement, leg_length, reach_with
from .segment_meshes import SegmentMesh

_TOUCH_DISTANCE = 0.012  # In lengths of the leg. A hand this near a surface touches it.
_BRUSHING_SPEED = 0.6  # In lengths of the leg a second. A hand that slides faster is only passing.
_APPROACH_SECONDS = 0.4  # The correction fades in before a touch, and out after it, over this time.
_RAY_LENGTH = 1.2  # In lengths of the leg. A ray starts one of them away, so it ends past the hand.
_TINY_SQUARE = 1e-18  # It keeps the projection on a core of no length finite.

_LIMBS = (*ARMS.values(), *LEGS.values())
_CHILD_ROLES = {parent: child for limb in _LIMBS for parent, child in pairwise(limb)}
_EXTREMITIES = ("head", "lhand", "rhand", "lfoot", "rfoot")


class _Body(NamedTuple):
    """A movement, with the mesh that each role carries."""

    movement: Movement
    meshes: dict[str, SegmentMesh]

    def to_world(self, role: str, points: Floats, samples: Flags) -> Floats:
        """Pose points (points, 3) of a role's mesh. The result has shape (samples, points, 3)."""
        joints = self.movement.joints[role][samples]
        rotations = self.movement.turns[role][samples]
        posed: Floats = joints[:, None] + points @ transposed(rotations)
        return posed

    def to_local(self, role: str, points: Floats, samples: Flags) -> Floats:
        """Take points (samples, points, 3) from the world to the space of a role's mesh."""
        joints = self.movement.joints[role][samples]
        rotations = self.movement.turns[role][samples]
        local: Floats = (points - joints[:, None]) @ rotations
        return local

    def centre(self, role: str) -> Floats:
        """Return the centre of a role's mesh in each sample, or its joint if it has no mesh."""
        offset = self.meshes[role].bounds.mean(axis=0) if role in self.meshes else np.zeros(3)
        return self.movement.joints[role] + self.movement.turns[role] @ offset

    def core(self, region: str) -> tuple[Floats, Floats]:
        """Return the two ends of a region's core in each sample."""
        joints = self.movement.joints
        if region in _CHILD_ROLES:
            return joints[region], joints[_CHILD_ROLES[region]]
        if region in _EXTREMITIES:
            centre = self.centre(region)
            return centre, centre
        hips = (joints["lthigh"] + joints["rthigh"]) / 2
        shoulders = (joints["luarm"] + joints["ruarm"]) / 2
        return hips, shoulders

    def hand_coordinates(self, hand: str, region: str) -> tuple[Floats, Floats]:
        """Return how far along the region's core the hand is, and the direction from there to it.

        The first goes from 0 to 1, and has shape (samples, 1). The second is (samples, 3).
        """
        start, end = self.core(region)
        axis = end - start
        offset = self.centre(hand) - start
        projection = dot(offset, axis) / (dot(axis, axis) + _TINY_SQUARE)
        fraction = projection.clip(0, 1)[:, None]
        return fraction, unit(offset - fraction * axis)


def keep_touches(
    source: Movement,
    source_meshes: dict[str, SegmentMesh],
    target: Movement,
    target_meshes: Callable[[], dict[str, SegmentMesh]],
) -> None:
    """Adjust the arms of `target` in place. Its meshes are asked for only if there is a touch."""
    source_body = _Body(source, source_meshes)
    for arm in ARMS.values():
        hand = arm[2]
        if hand not in source_meshes:
            continue
        touches = _find_touches(source_body, arm)
        if not touches or hand not in target_meshes():
            continue
        target_body = _Body(target, target_meshes())
        target_regions = {_region_of(role) for role in target_body.meshes}
        touches = {region: mask for region, mask in touches.items() if region in target_regions}
        if touches:
            _restore_touches(source_body, target_body, arm, touches)


def _region_of(role: str) -> str:
    return role if role in _CHILD_ROLES or role in _EXTREMITIES else "trunk"


def _find_touches(body: _Body, arm: tuple[str, ...]) -> dict[str, Flags]:
    """Return, by region, the samples in which this arm's hand touches it."""
    hand = arm[2]
    hand_centres = body.centre(hand)
    contacts: dict[str, Flags] = {}
    for role in body.meshes:
        if role in arm:
            continue
        candidates = _broad_phase(body, hand, hand_centres, role)
        if not candidates.any():
            continue
        for sample in _narrow_phase(body, hand, role, candidates):
            in_contact = contacts.setdefault(_region_of(role), np.zeros_like(candidates))
            in_contact[sample] = True
    return _one_region_at_a_time(contacts)


def _distances_to_box(points: Floats, bounds: Floats) -> Floats:
    return length(points - points.clip(*bounds))


def _broad_phase(body: _Body, hand: str, hand_centres: Floats, role: str) -> Flags:
    """Return the samples in which the hand's bounding sphere is at the role's bounding box.

    A hand that only brushes past the trunk or along a limb does not count.
    """
    movement = body.movement
    leg = leg_length(movement.resting)
    hand_radius = length(np.ptp(body.meshes[hand].bounds, axis=0)) / 2
    local_centres = apply(transposed(movement.turns[role]), hand_centres - movement.joints[role])
    distances = _distances_to_box(local_centres, body.meshes[role].bounds)
    is_near: Flags = distances < hand_radius + _TOUCH_DISTANCE * leg
    if is_near.any() and role not in _EXTREMITIES and len(local_centres) > 1:
        speeds = length(np.gradient(local_centres, axis=0)) * movement.rate
        is_near &= speeds < _BRUSHING_SPEED * leg
    return is_near


def _narrow_phase(body: _Body, hand: str, role: str, samples: Flags) -> list[int]:
    """Return the indices of those samples in which a probe of the hand is at the role's surface."""
    mesh = body.meshes[role]
    reach = _TOUCH_DISTANCE * leg_length(body.movement.resting)
    world_probes = body.to_world(hand, body.meshes[hand].probes, samples)
    local_probes = body.to_local(role, world_probes, samples)
    is_at_box = _distances_to_box(local_probes, mesh.bounds) < reach
    indices = np.flatnonzero(samples).tolist()
    found = []
    for index, probes, is_tested in zip(indices, local_probes, is_at_box, strict=True):
        if any(mesh.bvh.find_nearest(probe, reach)[0] for probe in probes[is_tested].tolist()):
            found.append(index)
    return found


def _one_region_at_a_time(contacts: dict[str, Flags]) -> dict[str, Flags]:
    """Give each sample to one region. A hand keeps to a region for as long as it touches that."""
    if not contacts:
        return {}
    chosen = {region: np.zeros_like(in_contact) for region, in_contact in contacts.items()}
    current = None
    for sample in np.flatnonzero(np.any(list(contacts.values()), axis=0)):
        if current is None or not contacts[current][sample]:
            current = next(region for region in contacts if contacts[region][sample])
        chosen[current][sample] = True
    return {region: samples for region, samples in chosen.items() if samples.any()}


def _restore_touches(
    source: _Body, target: _Body, arm: tuple[str, ...], touches: dict[str, Flags]
) -> None:
    """Move the target's hand, by IK, to where it touches as the source's does."""
    hand = arm[2]
    rate = target.movement.rate
    is_touching = np.any(list(touches.values()), axis=0)
    touching = np.flatnonzero(is_touching)
    every_sample = np.arange(len(is_touching))
    fade = nearness(is_touching, _APPROACH_SECONDS * rate)[:, None]
    # The first pass aims at the source's place. An arm may be too short to reach that, so two more
    # bring the hand to the skin from wherever it has come to.
    for reference in (source, target, target):
        shifts = np.zeros((len(every_sample), 3))
        for region, samples in touches.items():
            shifts[samples] = _shifts_to_contact(reference, target, hand, region, samples)
        columns = [np.interp(every_sample, touching, column) for column in shifts[touching].T]
        shifts = fade * np.column_stack(columns)
        if reference is source:
            shifts = smoothed(every_sample / rate, shifts, _APPROACH_SECONDS / 2)
        reach_with(target.movement, arm, target.movement.joints[hand] + shifts)
        if list(touches) == ["rhand"]:  # The right hand has yet to come its half of the way.
            break


def _shifts_to_contact(
    reference: _Body, target: _Body, hand: str, region: str, samples: Flags
) -> Floats:
    """Return the shifts that put the target's hand on its skin, where the reference's hand lies."""
    start, end = target.core(region)
    fraction, directions = reference.hand_coordinates(hand, region)
    directions = directions[samples]
    to_core = (start + fraction * (end - start) - target.centre(hand))[samples]
    probes = target.to_world(hand, target.meshes[hand].probes, samples) + to_core[:, None]
    clearances = _distances_to_clear(target, region, samples, probes, directions)
    shifts: Floats = np.nan_to_num(to_core + directions * clearances[:, None])
    # Two hands meet half way. The left is moved first.
    return shifts / 2 if region == "rhand" else shifts


def _distances_to_clear(
    body: _Body, region: str, samples: Flags, probes: Floats, directions: Floats
) -> Floats:
    """Return how far each sample's probes must go in its direction to be just clear of a region.

    Rays are cast back at the probes from far outside. The result is NaN where none meets the skin.
    """
    stand_off = leg_length(body.movement.resting)
    ray_length = _RAY_LENGTH * stand_off
    distances = np.full(len(probes), -np.inf)
    for role, mesh in body.meshes.items():
        if _region_of(role) != region:
            continue
        inward = apply(transposed(body.movement.turns[role][samples]), -directions)
        origins = body.to_local(role, probes, samples) - stand_off * inward[:, None]
        ray_cast = mesh.bvh.ray_cast
        rays = zip(origins.tolist(), inward.tolist(), strict=True)
        for row, (starts, direction) in enumerate(rays):
            hit_distances = (ray_cast(start, direction, ray_length)[3] for start in starts)
            first_hit = min(filter(None, hit_distances), default=np.inf)
            distances[row] = max(distances[row], stand_off - first_hit)
    return np.where(np.isfinite(distances), distances, np.nan)
