"""A skeleton's movement as a file or an armature holds it, and the take that is made of that."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...body.humanoid import ARMS, LEGS, ROLE_WORDS
from ...body.skeletons.bone_map import Skeleton, find_roles
from ...body.skeletons.landmarks import find_landmarks
from ...geometry.arrays import Floats, length
from ...problems import NudesError, listed
from .take import NEEDED, Take, standing_frame

MIRROR = np.array([-1.0, 1.0, 1.0])  # between NUDES' axes, which are left-handed, and a file's
_SHORTEST_LINK = 1e-3  # of the whole limb's length
_FARTHEST = 1e6  # lengths of the leg from the origin


class Tracks(NamedTuple):
    """By bone, on NUDES axes."""

    resting: Floats  # its joint in the zero pose
    joints: Floats  # by sample
    turns: Floats  # by sample, how far it has turned from the zero pose


class Recording(NamedTuple):
    skeleton: Skeleton  # in its zero pose
    seconds: Floats  # by sample, from 0
    tracks: Callable[[list[int], int], Tracks]  # of some of its bones, for so many samples


def human_take(recording: Recording, source: str) -> Take:
    """The roles are found in the zero pose if that is a standing body, and else in a frame."""
    skeleton = recording.skeleton
    roles = find_roles(skeleton)
    resting = {role: skeleton.heads[bone] * MIRROR for role, bone in roles.items()}
    if not roles.keys() >= set(NEEDED) or standing_frame(resting) is None:
        heads = recording.tracks(list(range(len(skeleton.names))), 1).joints[:, 0] * MIRROR
        roles = find_roles(skeleton._replace(heads=heads, tails=heads))
    return take_with(recording, roles, source)


def take_with(recording: Recording, roles: dict[str, int], source: str) -> Take:
    """`roles` has the number of each role's bone."""
    if missing := [ROLE_WORDS[role] for role in NEEDED if role not in roles]:
        raise NudesError(f"no bone was found for {listed(missing, 'or', len(NEEDED))}", source)
    bones = find_landmarks(recording.skeleton, roles) | roles
    resting, joints, turns = recording.tracks(list(bones.values()), len(recording.seconds))
    is_sound = np.isfinite(joints).all(axis=(0, 2)) & np.isfinite(turns).all(axis=(0, 2, 3))
    if not is_sound.all():
        when = recording.seconds[is_sound.argmin()]
        raise NudesError(f"a value near {when:.2f} seconds is not a number", source)
    by_role = (dict(zip(bones, each, strict=True)) for each in (joints, turns, resting))
    take = Take(recording.seconds, *by_role)
    _check_sizes(take, source)
    return take


def _check_sizes(take: Take, source: str) -> None:
    for limb in (*LEGS.values(), *ARMS.values()):
        links = np.median(length(np.diff([take.joints[role] for role in limb], axis=0)), axis=1)
        if links.min() <= _SHORTEST_LINK * links.sum():
            raise NudesError(f"the {ROLE_WORDS[limb[links.argmin()]]} has no length", source)
    if max(np.abs(each).max() for each in take.joints.values()) > _FARTHEST * take.leg_length:
        raise NudesError("a joint is impossibly far away; is the file damaged?", source)
