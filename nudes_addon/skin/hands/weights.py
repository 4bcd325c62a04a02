"""How much each bone carries each vertex of the smooth hand.

Each joint that folds has a third carrier, its knuckle. That turns half as far as the joint and
swells as it bends, so the flesh beside the crease bulges where a plain blend would shrink it.
"""

from functools import cache

import numpy as np

from ...body.fingers import RELAXED, THUMB, Digits, Hand
from ...geometry.arrays import Floats, Indices, unit
from .form import Form, cones_of, form_of, outside

LINK, KNUCKLE = 0, 1
_SPANS = (1.9, 1.15, 1.05)  # how far from each joint the blend reaches, in its radii


def carriers_of(hand: Hand, part_count: int) -> Indices:
    """A surface's numbers, by kind, digit and joint. Each leaves the hand's part as a remainder."""
    return hand.part + part_count * (2 + np.arange(30).reshape(2, 5, 3))


@cache
def digit_weights(digits: Digits) -> Floats:
    """By vertex, kind, digit and joint. What is left over is the palm's."""
    form = form_of(digits)
    weights, shares = np.zeros((len(form.vertices), 2, 5, 3)), _shares(form, digits)
    for digit in range(5):
        (joints, axes), carried = digits.frames(digit, RELAXED[digit]), shares[:, digit]
        before = np.concatenate([[np.eye(3) if digit else axes[0]], axes[:2]])
        for joint in range(3):
            offsets, middle = form.vertices - joints[joint], before[joint] + axes[joint]
            along = offsets @ unit(middle[:, 1]) / (_SPANS[joint] * digits.radii[digit, joint])
            inward = unit(offsets @ unit(middle.T).T * (1, 0, 1))[:, 2]
            beyond = rising(along) if digit or joint else np.ones(len(along))
            # Where it is left to a plain blend the skin falls in, which makes the crease.
            crease = inward.clip(0) ** 2 * (1 - np.abs(2 * along)).clip(0)
            held = 1 - 0.72 * (-inward).clip(0) - crease
            knuckle = carried * 2 * np.minimum(beyond, 1 - beyond) * held
            weights[:, KNUCKLE, digit, joint] = knuckle
            weights[:, LINK, digit, joint] = carried * beyond - knuckle / 2
            if joint:
                weights[:, LINK, digit, joint - 1] -= carried * beyond + knuckle / 2
            carried = carried * beyond
    return weights.clip(0)


def rising(along: Floats) -> Floats:
    """Smoothly, from 0 at -1 to 1 at 1."""
    result: Floats = 0.5 + 0.5 * np.sin(np.pi / 2 * along.clip(-1, 1))
    return result


def _shares(form: Form, digits: Digits) -> Floats:
    """By vertex and digit: how much of it goes with that digit, where that is past a joint."""
    roots = np.array([cones_of(digits, digit)[0] for digit in range(5)])
    gaps = outside(form.vertices, roots)[0]
    nearness = np.exp(-gaps[:, 1:] / 1.5)
    to_palm = outside(form.vertices, digits.palm)[0].min(axis=1)
    to_thumb = outside(form.vertices, cones_of(digits, THUMB))[0].min(axis=1)
    thumb = rising((to_palm - to_thumb) / 15) * rising((form.vertices[:, 1] - 14) / 16)
    fingers = nearness / nearness.sum(axis=1, keepdims=True) * (1 - thumb[:, None])
    shares = np.column_stack([thumb, fingers])
    is_finger = form.digits > THUMB
    shares[is_finger] = np.eye(5)[form.digits[is_finger]]
    return form.triangles().spread(shares, 0.7 * ~is_finger, 6)
