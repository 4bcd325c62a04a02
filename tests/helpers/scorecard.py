"""How well a score is danced, measured on its ellipsoids."""

from typing import NamedTuple

import numpy as np

from helpers.dancing import angle, axes, foot_roles, heights, joints, worst_slide
from helpers.simulated import dancer
from helpers.support import turn
from helpers.travelling import past_limits, sinking, slip
from nudes_addon import api
from nudes_addon.choreography.goals import Direction

_LINES = {
    **{"arm": ("shldr", "wrist"), "upper-arm": ("shldr", "elbow"), "forearm": ("elbow", "wrist")},
    **{"leg": ("hip", "ankle"), "thigh": ("hip", "knee"), "shin": ("knee", "ankle")},
}
BOUNDS = {"direction": 2, "limit": 2, "slide": 5, "sink": 2, "overlap": 10, "jump": 25}
_FEET_SNAP = 2
_FRAME = 1 / 24  # seconds


class Card(NamedTuple):
    """Each is the worst, and where."""

    direction: tuple  # degrees off, of those that have no warning
    limit: tuple  # degrees past
    slide: tuple  # millimetres, like the next two
    sink: tuple
    overlap: tuple
    jump: tuple  # degrees in a frame, more than in the frames to either side; half of a foot's


def faults(motion):
    """Whatever is past its bound."""
    card = card_of(motion)._asdict()
    return {name: card[name] for name, most in BOUNDS.items() if card[name][0] > most}


def card_of(motion):
    found = [[(0.0, "")] for _ in Card._fields]
    for party in motion.rehearsal.performances:
        for number, plan in zip(party.numbers, party.plans, strict=True):
            own = dancer(motion, number)
            # One who shares an earlier dancer's plan is that dancer, turned and shifted.
            found[0] += () if party.move else _misses(motion, own, plan.dance, party)
            found[1] += [(worst, joint) for joint, worst in past_limits(own).items()]
            found[2] += slides(motion, own, motion.dancers[number])
            found[3] += [(sinking(own), "")]
            found[5] += _jumps(own)
    for event in api.collisions(motion):
        one, other = (name.partition(".")[2] for name in event.parts)
        if one == other and "floor" not in event.parts:
            found[4] += [(event.depth - _allowed(motion, event), f"{event.parts} {event.worst}")]
    return Card(*(max(each) for each in found))


def _allowed(motion, event):
    """Closed thighs may press together, and a hand into what it holds."""
    pair = {motion.parts.index(name) for name in event.parts}
    rules = (rule for rule in motion.collision_rules if {rule.part, rule.other} == pair)
    return max((rule.depth for rule in rules), default=0)


def _misses(motion, own, dance, party):
    """Of each limb that is told to point somewhere, and that has nothing else to do then."""
    warned = {each.line for each in motion.notices if each.is_warning}
    contacts = [contact for plan in party.plans for contact in plan.dance.contacts]
    for goal in dance.goals:
        if not (isinstance(goal, Direction) and goal.vector and goal.part.name in _LINES):
            continue
        time, side = max(goal.span.end, 0), "lr"[goal.part.side > 0]
        row = np.abs(motion.seconds - time).argmin()
        others = [e.span for e in dance.goals if e.part.limb == goal.part.limb and e is not goal]
        is_busy = any(each.start < time - 0.01 and each.end > time + 0.01 for each in others)
        # In a starting position, a later sign for the limb goes before an earlier one.
        is_busy |= goal.span.is_start and any(
            e.is_start and e.line != goal.span.line for e in others
        )
        is_busy |= any(
            goal.part.limb in (e.part.limb, e.other.limb)
            and e.span.start - 0.6 < time < e.span.end + 0.5
            for e in contacts
        )
        if goal.part.limb.name == "arm" and (barre := _plan(party, dance).barre):
            times = party.plans[0].times
            is_busy |= barre.is_wanted[goal.part.number][np.abs(times - time) < 0.6].any()
        if (
            goal.is_movement
            or goal.is_implied
            or is_busy
            or goal.span.line in warned
            or time > motion.seconds[-1]
        ):
            continue
        degrees = np.degrees(dance.front + sum(_turned(each, time) for each in dance.turns))
        if any(each.span.start - 0.6 < time < each.span.end + 0.6 for each in dance.turns):
            degrees = np.degrees(
                np.interp(time, party.plans[0].times, _plan(party, dance).front.yaws)
            )
        cross = {"standard": turn("y", degrees), "room": np.eye(3)}.get(goal.axes)
        is_arm = goal.part.limb.name == "arm"
        if cross is None:
            # In a quick turn, the body has gone on by degrees between a sign and its sample.
            cross = _body_axes(own, _plan(party, dance), row, motion.seconds[row], is_arm)
        wanted = cross @ goal.vector
        # The hip is in the way of an arm that hangs, and the floor of a leg that is low.
        if is_arm and not goal.front and angle(wanted, -axes(own, "shldrs")[row, :, 1]) < 35:
            continue
        if not is_arm and heights(own.at_sample(row), *foot_roles(own, side))[0] < 45:
            continue
        first, second = (
            joints(own.at_sample(row), side + name)[0] for name in _LINES[goal.part.name]
        )
        yield (
            float(angle(second - first, wanted)),
            f"{goal.part}, line {goal.span.line}, {time:.2f} s",
        )


def _body_axes(own, plan, row, time, is_arm):
    """A sign is read against the trunk as the score has it, and not as it accompanies the sign."""
    if plan.leeway and np.interp(time, plan.times, plan.leeway.freedom) > 0:
        written = plan.trunk.at(np.array([time]))
        return (written.chest if is_arm else written.pelvis)[0]
    return axes(own, "shldrs" if is_arm else "pelvis")[row]


def _plan(party, dance):
    return next(plan for plan in party.plans if plan.dance is dance)


def _turned(each, time):
    return each.angle * (each.span.end <= time + 1e-6)


def slides(motion, own, parts, allows_tips=False):
    for touch in motion.touches:
        if touch.other is None and touch.part in parts and touch.last > touch.first:
            rows = np.flatnonzero((own.frames >= touch.first) & (own.frames <= touch.last))
            name = own.parts[parts.index(touch.part)]
            is_foot = name.endswith("foot") and len(rows) > 3 and allows_tips
            roles = foot_roles(own, name[0]) if name.endswith("foot") else [name]
            stay = own.resampled(lambda array, rows=rows: array[rows])
            # A foot may also turn or roll about its tip, as it does on the way to pointe.
            slid = min(slip(stay, roles), worst_slide(stay, name[0]) if is_foot else np.inf)
            yield slid, f"{name} from {own.seconds[rows[0]]:.2f} s"


def _jumps(own):
    """A quick movement gathers speed over several frames, and a jump does not."""
    own = own.at_frames(1 + own.rate * np.arange(0, own.seconds[-1], _FRAME))
    for joint in own.joints if len(own.frames) > 3 else ():
        child, parent = (own.orientations[:, part] for part in joint.parts)
        chords = np.linalg.norm(np.diff(parent.swapaxes(1, 2) @ child, axis=0), axis=(1, 2))
        speeds = np.degrees(2 * np.arcsin((chords / 8**0.5).clip(0, 1))) / np.diff(own.seconds)
        spikes = (speeds[1:-1] - np.maximum(speeds[:-2], speeds[2:])) * np.diff(own.seconds)[1:-1]
        # A foot snaps through its range in a jump.
        spikes /= _FEET_SNAP ** joint.name.endswith(("ankle", "ball"))
        yield float(spikes.max()), f"{joint.name} at {own.seconds[1 + spikes.argmax()]:.2f} s"
