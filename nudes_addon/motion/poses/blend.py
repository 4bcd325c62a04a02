"""From one movement into another, with planted feet kept planted."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Flags, Floats, length
from ...geometry.rotations import Y, about, blended
from ..easing import ease
from ..filters import upper_envelope
from .balance import LEVEL
from .dancer import Dancer
from .posture import Posture

# In lengths of the leg.
_NEAR_FLOOR = 0.12
_LIFT = 0.04
_SAME_PLACE = 0.003


class Clip(NamedTuple):
    times: Floats
    posture: Posture

    def at(self, times: Floats) -> Posture:
        return self.posture.at(self.times, times)


def facings(posture: Posture) -> Floats:
    """By the root's line from left to right, which a bow or a fall leaves level."""
    across = posture.turns[:, posture.rest.root, :, 0]
    return np.arctan2(-across[:, 2], across[:, 0])


def footholds(dancer: Dancer, posture: Posture) -> tuple[Floats, Floats]:
    """By foot and sample: the tip, at the height of the foot's lowest point; and the ankle."""
    poses = posture.poses(dancer.segments)
    tips = [foot.tip(poses) * LEVEL + poses.lowest(foot.parts)[:, None] * Y for foot in dancer.feet]
    return np.array(tips), np.array([poses.joints[foot.part] for foot in dancer.feet])


def crossfaded(
    dancer: Dancer,
    times: Floats,
    ends: tuple[Posture, Posture],
    share: Floats,
    steps: Sequence[Floats] | None = None,
    lifts: Sequence[bool] = (True, True),
) -> Posture:
    """That share of the way from one to the other. Times are in seconds.

    `steps` are the feet's own shares. With them, a foot that has to move is lifted, if it `lifts`.
    """
    (first, second), leg = ends, dancer.leg_length
    (tips, ankles), (new_tips, new_ankles) = (footholds(dancer, each) for each in ends)
    apart = np.maximum(length(new_tips - tips), length((new_ankles - ankles) * LEVEL))
    own = np.array([share] * 2) if steps is None else ease((np.array(steps) - 0.12) / 0.76)
    shares = np.repeat(share[:, None], len(dancer.rest.figure.parts), axis=1)
    places = tips + own[..., None] * (new_tips - tips)
    for side, step in enumerate(steps or ()):
        shares[:, dancer.rest.tree.branch(dancer.legs[side].parts[0])] = own[side, :, None]
        far = apart[side, (step > 0) & (step < 1)].max(initial=0) / leg
        lift = np.clip(far, _LIFT / 3, _LIFT) * leg * (far > _SAME_PLACE) * lifts[side]
        places[side, :, 1] += lift * np.sin(np.pi * step.clip(0, 1))

    def nearness(height: float, *footings: Floats) -> Floats:
        heights = np.min([each[..., 1] - each[..., 1].min(axis=0) for each in footings], axis=0)
        return 1 - ease(heights / (height * leg) - 0.02 / height)

    # A foot near the floor goes by its place and its sole, and a high one by its joints.
    mixed = first.toward(second, shares)
    by_place = nearness(_NEAR_FLOOR, tips, new_tips)
    by_sole = nearness(3 * _NEAR_FLOOR, places)
    local, parents = mixed.local(), dancer.rest.tree.parent
    for _ in range(2):
        for side, foot in enumerate(dancer.feet):
            for part in foot.parts:
                planted = blended(first.turns[:, part], second.turns[:, part], own[side])
                hung = mixed.turns[:, parents[part]] @ local[:, part]
                mixed.orient(part, blended(hung, planted, by_sole[side] * by_place[side]))
        found, ankles = footholds(dancer, mixed)
        goals = ankles + by_place[..., None] * (places - found)
        stand_on(dancer, times, mixed, goals, (share > 0) & (share < 1))
    return mixed


def stand_on(
    dancer: Dancer, times: Floats, posture: Posture, ankles: Floats, eased: Flags | None = None
) -> None:
    """Takes the ankles to these places, and lowers the body where a leg would be too short.

    In samples that are `eased`, it may sink early and rise late.
    """
    joints, sinking = posture.joints(), np.zeros(len(posture))
    for leg, goals in zip(dancer.legs, ankles, strict=True):
        hips, now = joints[:, leg.parts[0]], joints[:, leg.parts[2]]
        most = np.maximum(length(now - hips), 0.998 * leg.lengths.sum())
        height = np.sqrt(np.maximum(most**2 - length((goals - hips) * LEVEL) ** 2, most**2 / 4))
        sinking = np.maximum(sinking, hips[:, 1] - goals[:, 1] - height)
    if eased is not None:
        sinking = np.maximum(upper_envelope(times, sinking, 0.25) * eased, sinking)
    posture.origins[:, 1] -= sinking
    for leg, goals in zip(dancer.legs, ankles, strict=True):
        posture.move_end(leg, goals)


def joined(dancer: Dancer | None, first: Clip, second: Clip, overlap: float, step: float) -> Clip:
    """The second begins this long before the first ends, from its place and with its facing.

    A clip that is shorter than the overlap is held. `step` is the time between the new samples.
    """
    start = max(first.times[-1] - overlap, first.times[0])
    second = second._replace(times=second.times - second.times[0] + start)
    times = np.linspace(start, start + overlap, max(round(overlap / step), 2) + 1)
    before, part = first.at(times), (times - start) / overlap
    second = second._replace(
        posture=second.posture.moved(*_lining_up(dancer, before, second.at(times)))
    )
    ends = before, second.at(times)
    if dancer is None:
        middle = before.toward(ends[1], ease(part))
    else:
        middle = crossfaded(dancer, times, ends, ease(part), step_shares(dancer, ends, part))
    early, late = first.times < start - step / 4, second.times > times[-1] + step / 4
    pieces = first.posture.only(early), middle, second.posture.only(late)
    return Clip(
        np.concatenate([first.times[early], times, second.times[late]]), Posture.in_turn(pieces)
    )


def _lining_up(dancer: Dancer | None, first: Posture, second: Posture) -> tuple[Floats, Floats]:
    """The turn and the shift for the second. It goes by the foot that both stand on most."""
    turn = about(Y, np.angle(np.exp(1j * (facings(first) - facings(second))).sum()))
    second, middle = second.moved(turn, np.zeros(3)), len(first) // 2
    if dancer is None:
        return turn, (first.origins - second.origins)[middle] * LEVEL
    tips, new_tips = (footholds(dancer, each)[0] for each in (first, second))
    lifted = sum(each[..., 1] - each[..., 1].min(axis=0) for each in (tips, new_tips))
    side = int(np.sum(lifted, axis=1).argmin())
    shift = (tips - new_tips)[side, middle] * LEVEL
    # One that stands throughout on higher ground than the other goes on from there.
    level = tips[..., 1].min() - new_tips[..., 1].min()
    stands = all(np.ptp(each[..., 1].min(axis=0)) < 2 for each in (tips, new_tips))
    return turn, shift + stands * level * Y


def step_shares(dancer: Dancer, ends: tuple[Posture, Posture], part: Floats) -> list[Floats]:
    """For `crossfaded`, where `part` runs from 0 to 1. Two feet that must move do so in turn."""
    (tips, ankles), (new_tips, new_ankles) = (footholds(dancer, each) for each in ends)
    apart = np.maximum(length(new_tips - tips), length((new_ankles - ankles) * LEVEL))
    if (apart.max(axis=1) < _SAME_PLACE * dancer.leg_length).any():
        return [part, part]
    # The one that is freer in the first half goes then.
    heights = np.where(part < 0.5, tips[..., 1], -new_tips[..., 1])
    early = int((heights.clip(-30, 30).mean(axis=1) + 1e-3 * apart.mean(axis=1)).argmax())
    return [(2 * part - (side != early)).clip(0, 1) for side in (0, 1)]


def layered(base: Clip, over: Clip, parts: list[int], fade: float, weight: float) -> Clip:
    """The parts' joints go as in the upper clip while that lasts, fading in and out."""
    (start, end), times = over.times[[0, -1]], base.times
    edges = np.linspace(0, fade, 13)
    extra = np.concatenate([over.times, start + edges, end - edges]).clip(start, end)
    times = np.union1d(times, extra)
    times = times[np.diff(times, prepend=-np.inf) > 1e-3]
    # There is nothing to fade from before the base begins, or to after it ends. A pose just holds.
    after = times - start if start > base.times[0] else np.inf + times
    before = end - times if start < end < base.times[-1] else np.inf + times
    share = np.zeros((len(times), len(base.posture.rest.figure.parts)))
    share[:, parts] = weight * ease(np.minimum(after, before) / max(fade, 1e-6))[:, None]
    return Clip(times, base.at(times).toward(over.at(times), share))
