"""Timed supports for the footstep engine, in lengths of the leg."""

import numpy as np

from nudes_addon.engine.stepping.progression import Carriage, progress
from nudes_addon.engine.stepping.supports import FEET, Support, Swivel, on_samples, stays_of
from nudes_addon.engine.stepping.walking import _hang, clear
from nudes_addon.geometry.rotations import Y, about
from nudes_addon.motion.segments import Poses

END = np.inf


def foot(side, start, end, x, z, **more):
    return Support(f"{side}foot", start, end, (x, 0, z), **more)


def both(start, end, z, **more):
    return [foot("l", start, end, -0.1, z, **more), foot("r", start, end, 0.1, z, **more)]


def hands(start, end, z, x=0.24, out=0.15):
    return [
        Support(s + "hand", start, end, (w * x, 0, z), w * out) for s, w in (("l", -1), ("r", 1))
    ]


KNEES = [Support("lknee", 1.5), Support("rknee", 1.5)]
PHRASES = {
    "step": [
        foot("l", 0, END, -0.1, 0),
        foot("r", 0, 0.8, 0.1, 0),
        foot("r", 1.4, END, 0.1, 0.6),
    ],
    "onto one foot": [
        foot("l", 0, 1.7, -0.1, 0),
        foot("r", 0, 0.8, 0.1, 0),
        foot("r", 1.4, END, 0.1, 0.5),
    ],
    "side and back": [
        *(foot("l", 0, 1.4, -0.1, 0), foot("l", 1.9, END, 0.3, -0.5)),
        *(foot("r", 0, 0.6, 0.1, 0), foot("r", 1.1, 2.2, 0.55, 0), foot("r", 2.7, END, 0.5, -0.5)),
    ],
    "crossing": [
        *(foot("l", 0, 0.7, -0.1, 0), foot("l", 1.5, END, 0.3, 0.36)),
        *(foot("r", 0, 1.8, 0.1, 0), foot("r", 2.5, END, 0.55, 0.3)),
    ],
    "levels": [
        *both(0, 0.3, 0),
        *both(0.3, 1.3, 0, bend=2.0),
        *both(1.3, 2.5, 0, rise=1),
        *both(2.5, END, 0, rise=1),
    ],
    "pivot": [
        *(foot("l", 0, 0.6, -0.1, 0), foot("l", 2.0, END, 0.3, -0.06, yaw=np.pi)),
        foot("r", 0, END, 0.1, 0),
    ],
    "jump": [*both(0, 1.0, 0), *both(1.45, END, 0.7)],
    "hops": [
        *(foot("l", 0, 0.5, -0.1, 0), foot("l", 2.4, END, -0.1, 0.8)),
        *(
            foot("r", 0, 1.2, 0.1, 0),
            foot("r", 1.5, 1.85, 0.1, 0.4),
            foot("r", 2.15, END, 0.1, 0.8),
        ),
    ],
    "kneel": [*both(0, END, 0), *KNEES],
    "kneel and rise": [*both(0, END, 0), *(each._replace(end=2) for each in KNEES)],
    "one knee": [
        *(foot("l", 0, END, -0.1, 0), foot("r", 0, 0.5, 0.1, 0), foot("r", 1.1, END, 0.12, 0.95)),
        Support("lknee", 2.2),
    ],
    "all fours": [*both(0, END, 0), *KNEES, *hands(2.6, END, 1.15)],
    "sit": [*both(0, END, 0), Support("hips", 1.8, END, (0, 0, -0.62))],
    "lean back": [
        *both(0, END, 0),
        Support("hips", 1.5, END, (0, 0, -0.62)),
        *hands(2.6, END, -1.25, 0.3, 2.8),
    ],
    "hands and feet": [
        *both(0, 0.4, 0),
        *both(0.4, 1.5, 0, bend=0.8),
        *both(1.5, END, 0, bend=0.8),
        *hands(1.5, END, 0.8),
    ],
    "handstand": [
        *both(0, 0.3, 0),
        *both(0.3, 1.4, 0, bend=0.6),
        *both(1.4, 2, 0, bend=0.6),
        *hands(1.4, END, 0.6),
    ],
}


def performed(dancer, name, seconds=4.0, is_cleared=False):
    """A Motion whose frames are seconds."""
    scaled = [
        each._replace(place=each.place and np.multiply(each.place, dancer.leg_length))
        for each in PHRASES[name]
    ]
    supports, times = on_samples(scaled, np.linspace(0, seconds, round(96 * seconds) + 1))
    share = np.sin(np.interp(times, (0.9, 1.8), (0, np.pi / 2))) ** 2
    facing, nothing = np.pi * share * (name == "pivot"), 0 * times
    stays = stays_of(dancer, supports, times, [Swivel(nothing, nothing), Swivel(facing, nothing)])
    posture = progress(dancer, stays, standing_carriage(dancer, facing))
    if is_cleared:
        clear(dancer, posture, [stays[part] for part in FEET])
    return posture.motion(times)


def standing_carriage(dancer, facing):
    """Upright, with the arms hanging."""
    poses, nothing = Poses(dancer.segments), 0 * facing
    for part in dancer.trunk:
        poses.place(part, about(Y, facing))
    for arm in dancer.arms:
        _hang(dancer, poses, arm, nothing, nothing + np.radians(12), nothing)
    return Carriage(facing, poses)
