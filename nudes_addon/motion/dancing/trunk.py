"""The pelvis, the spine and the head."""

import numpy as np

from ...geometry.arrays import Floats
from ...geometry.rotations import X, Y, Z, about, blended
from ..dancer import Dancer
from ..flow import Spans, ease
from ..limbs import Limb
from ..segments import Poses
from .moves import Moves
from .positions import Positions

_NECK_SHARE = 0.45
_QUICK = 2 * np.pi  # radians a second
_SPOTTING = np.radians(55)  # how far the head lags a turn, and then leads it
# A hip goes only so far. Past these angles, the pelvis goes with the leg by these shares.
_FREE_BEHIND, _SHARE_BEHIND = np.radians(35), 0.6
_FREE_ASIDE, _SHARE_ASIDE = np.radians(60), 0.3


def trunk_poses(
    dancer: Dancer, keys: Positions, times: Floats, roll: Floats | float = 0.0
) -> tuple[Poses, Floats]:
    """And the facing at those times. `roll` tilts the pelvis alone, to the right."""
    spans = Spans.of(keys.times, times)
    facing, head = _facing(keys, times), spans.flow(keys.head)
    if keys.moves:
        room = (1 - np.abs(head[:, 0]) / 1.5).clip(0)
        head[:, 0] += room * _spotting(keys, keys.moves, times, facing)
    written = about(Y, facing) @ trunk_turn(spans.flow(keys.pelvis))
    chest = written @ trunk_turn(spans.flow(keys.torso))
    give = spans.flow(_give(dancer, keys))
    give[:, 1] += roll
    pelvis = written @ trunk_turn(give)
    poses, spine = Poses(dancer.segments), dancer.rest.spine()
    links = spine.index(dancer.part("chest"))
    for number, part in enumerate(spine):
        is_between = 0 < number < links
        turns = (
            blended(pelvis, chest, number / links) if is_between else chest if number else pelvis
        )
        poses.place(part, turns)
    poses.place(dancer.part("neck"), chest @ trunk_turn(_NECK_SHARE * head))
    poses.place(dancer.part("head"), chest @ trunk_turn(head))
    return poses, facing


def _facing(keys: Positions, times: Floats) -> Floats:
    """It turns only when the feet let it."""
    spans = Spans.of(keys.times, times)
    if keys.moves is None:
        return spans.flow(keys.facing)
    start, end = keys.moves.turning[spans.index + 1].T
    timed = spans.blend(keys.facing, ease((spans.part - start) / (end - start)))
    return np.where((start > 0) | (end < 1), timed, spans.flow(keys.facing))


def _spotting(keys: Positions, moves: Moves, times: Floats, facing: Floats) -> Floats:
    """In a quick turn, the head lingers on the front, and then comes round ahead of the body."""
    spots = moves.spots[Spans.of(keys.times, times).index + 1]
    speed = np.abs(_facing(keys, times + 0.1) - _facing(keys, times - 0.1)) * 5 * moves.rate
    spotting: Floats = np.nan_to_num(-_SPOTTING * np.sin(facing - spots) * ease(speed / _QUICK))
    return spotting


def trunk_turn(angles: Floats) -> Floats:
    """Of rows of turn, tilt and bend."""
    turn, tilt, bend = angles.T
    return about(Y, turn) @ about(Z, -tilt) @ about(X, bend)


def _give(dancer: Dancer, keys: Positions) -> Floats:
    """How a pelvis that is not written yields to a high leg, under a chest that does not."""
    give = np.zeros(keys.pelvis.shape)
    for leg, goals in zip(dancer.legs, keys.legs, strict=True):
        is_free = ~goals.bears & ~keys.pelvis.any(axis=1)
        give += is_free[:, None] * give_to(leg, -leg.frames(goals.angles)[0][:, :, 1])
    return give


def give_to(leg: Limb, thighs: Floats) -> Floats:
    """The pelvis's turn, tilt and bend, for a thigh that points these ways."""
    x, y, z = thighs.T
    raised, level = np.arccos((-y).clip(-1, 1)), np.hypot(x, z) + 1e-9
    behind, aside = (-z / level).clip(0), (leg.side * x / level).clip(0)
    bend = _SHARE_BEHIND * behind * (raised - _FREE_BEHIND).clip(0, np.radians(70))
    tilt = -leg.side * _SHARE_ASIDE * aside * (raised - _FREE_ASIDE).clip(0)
    return np.column_stack([0 * bend, tilt, bend])
