"""Random gestures of the woman's arms and legs that run into her body."""

import random

import numpy as np

from helpers.support import posed
from helpers.travelling import past_limits
from nudes_addon.analysis.collisions.detection import find_collisions
from nudes_addon.analysis.collisions.rules import Search
from nudes_addon.notation.nudes.perform.performer import perform
from nudes_addon.notation.nudes.read.reader import read_script

LAST = 70


def _actions(choose):
    side, between = choose.choice("lr"), choose.uniform
    if choose.random() < 0.6:
        return [
            f"flex {side}uarm {side}shldr {between(-40, 170):.0f}",
            f"abduct {side}uarm {side}shldr {between(-55, 25):.0f}",
            f"rotate {side}uarm {side}shldr {between(-90, 90):.0f}",
            f"flex {side}larm {side}elbow {between(-145, 145):.0f}",
        ]
    return [
        f"flex {side}thigh {side}hip {between(-40, 50):.0f}",
        f"abduct {side}thigh {side}hip {between(-35, 10):.0f}",
        f"rotate {side}thigh {side}hip {between(-70, 70):.0f}",
        f"flex {side}leg {side}knee {between(-120, 120):.0f}",
    ]


def colliding_gestures(seed, count):
    """Each goes out in frames 20 to 32, within the joint limits; half of them come back."""
    choose, start = random.Random(seed), posed("woman")
    while count:
        actions, end = _actions(choose), choose.choice([26, 32, 32])
        lines = [f"quadratic 20 {end} {action}" for action in actions]
        if choose.random() < 0.5:
            undone = (
                f"{words} {-float(angle)}"
                for words, angle in (a.rsplit(" ", 1) for a in actions[::-1])
            )
            lines += [f"quadratic 36 48 {action}" for action in undone]
        lines += [f"repeat {LAST - 1} {LAST} colour nose 226 172 140"]
        motion = perform(read_script(start + "\n".join(lines), "gesture.n"), None)
        events = [] if past_limits(motion) else find_collisions(motion, Search())
        if any(event.depth > 5 for event in events):
            count -= 1
            yield motion, events


def hardest_jolt(motion):
    """The most that any part's step changes from one whole frame to the next."""
    whole = motion.centres[np.abs(motion.frames - motion.frames.round()) < 1e-6]
    return np.linalg.norm(np.diff(whole, 2, axis=0), axis=-1).max()
