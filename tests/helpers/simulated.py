"""Laban scores danced, and measures of them that use nothing but their ellipsoids."""

import csv
from dataclasses import replace
from functools import cache

import numpy as np

from helpers.dancing import angle, axes, centres, foot_roles, heights, joints
from helpers.support import SHARED, turn
from nudes_addon import api
from nudes_addon.notation.formats import LABAN
from nudes_addon.notation.stage.settings import Settings

CORPUS = SHARED / "laban"
_WAYS = "forward right_forward right right_back back left_back left left_forward"
AZIMUTHS = {word: 45 * n for n, word in enumerate(_WAYS.split())}
LIMBS = {"arm": ("shldr", "wrist"), "leg": ("hip", "ankle")}


def danced(text, name="test.laban", **options):
    """At 60 beats a minute, unless it has its own first line."""
    header = (
        ""
        if text.lstrip().startswith(("laban", "ewmn")) or "laban" not in name
        else "laban 1\ntempo 60\n"
    )
    return LABAN.perform(header + text, name, Settings(**options))


@cache
def real(name):
    return api.read_motion(CORPUS / "lbn" / name)


def dancer(motion, number=0):
    """Alone, and with the first dancer's names."""
    own = motion.only(motion.dancers[number])
    plain = tuple(name.partition(".")[0] for name in own.parts)
    links = tuple(each._replace(name=each.name.partition(".")[0]) for each in own.joints)
    figure = replace(own.figure, parts=plain, joints=links)
    return replace(own, figure=figure, joints=links)


def beats(motion):
    return (motion.frames - 1) / motion.rate * motion.workings.tempo / 60


def on(motion, beat):
    return int(np.abs(beats(motion) - beat).argmin())


def heading(motion):
    """Of the pelvis, in degrees clockwise, and not wrapped."""
    across = axes(motion, "pelvis")[:, :, 0]
    return np.degrees(np.unwrap(np.arctan2(-across[:, 2], across[:, 0])))


def way(direction, level="middle"):
    elevation = {"low": -1, "middle": 0, "high": 1}[level] * (90 if direction == "place" else 45)
    return turn("y", AZIMUTHS.get(direction, 0)) @ turn("x", -elevation) @ (0, 0, 1)


def line(motion, first, second):
    """From one joint to another, as a unit vector."""
    vector = joints(motion, second) - joints(motion, first)
    return vector / np.linalg.norm(vector, axis=1, keepdims=True)


def against_front(motion, vectors):
    return np.array([turn("y", -h) @ v for h, v in zip(heading(motion), vectors, strict=True)])


def is_down(motion, side):
    return heights(motion, *foot_roles(motion, side)) < 1.5


def landings(motion):
    """Each beat on which a foot comes down, and its side."""
    return sorted(
        (beat, side.upper())
        for side in "lr"
        for beat in beats(motion)[1:][np.diff(is_down(motion, side).astype(int)) > 0]
    )


def leg_length(motion):
    names = ("lhip", "lknee", "lankle")
    return np.linalg.norm(np.diff([joints(motion, n)[0] for n in names], axis=0), axis=1).sum()


def facts():
    if not CORPUS.exists():
        return []
    with (CORPUS / "expect.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader((row for row in file if row[0] != "#"), delimiter="\t"))


def holds(fact):
    """One row of expect.tsv, as its own header defines it."""
    whole, check, value = real(fact["file"]), fact["check"], fact["value"]
    if check in ("beats_per_bar", "staves"):
        bar = sum(count.bar == 1 and count.beat % 1 == 0 for count in whole.counts)
        return int(value) == (len(whole.dancers) if check == "staves" else bar)
    motion = dancer(whole, int(fact["staff"]) - 1)
    if check == "gender":
        return motion.figure.title == value
    start, end, tolerance = (float(fact[n].replace("-", "0")) for n in ("t0", "t1", "tol"))
    return bool(_CHECKS[check](motion, start, end, value, tolerance, fact["part"]))


def _near(motion, beat):
    return np.abs(beats(motion) - beat) <= 0.25


def _within(motion, start, end):
    return (beats(motion) >= start) & (beats(motion) <= end)


def _limb(motion, start, end, value, tolerance, part):
    kind, side = part.lower().split("_")
    found = against_front(motion, line(motion, *(side + joint for joint in LIMBS[kind])))
    return angle(found[_near(motion, end)], way(*value.split())).min() <= tolerance


def _support(motion, start, end, value, tolerance, part):
    if "knee" in value:
        low = [joints(motion, f"{side}knee")[:, 1] < 70 for side in "lr"]
        return (low[0] & low[1])[_near(motion, end)].any()
    found = [is_down(motion, side) == (side.upper() in value) for side in "lr"]
    return (found[0] & found[1])[_near(motion, end)].any()


def _feet(motion, start, end, value, tolerance, part):
    found = against_front(motion, line(motion, "lankle", "rankle"))
    return angle(found[_near(motion, end)], way(value)).min() <= tolerance


def _travel(motion, start, end, value, tolerance, part):
    first, last = on(motion, start), on(motion, end)
    shift = (centres(motion, "pelvis")[last] - centres(motion, "pelvis")[first]) * (1, 0, 1)
    if value == "none" or np.linalg.norm(shift) < 0.15 * leg_length(motion):
        return (value == "none") == (np.linalg.norm(shift) < 0.15 * leg_length(motion))
    return angle(turn("y", -heading(motion)[first]) @ shift, way(value)) <= tolerance


def _change(values, motion, start, end):
    return values[on(motion, end)] - values[on(motion, start)]


_CHECKS = {
    "limb": _limb,
    "support": _support,
    "feet": _feet,
    "travel": _travel,
    "steps": lambda m, a, b, value, *_: (
        [s for t, s in landings(m) if a <= t < b - 0.1] == value.split()
    ),
    "turn": lambda m, a, b, value, most, _: (
        abs(_change(heading(m), m, a, b) - float(value)) <= most
    ),
    "facing": lambda m, a, b, value, most, _: (
        np.abs((heading(m)[_near(m, b)] - float(value) + 180) % 360 - 180).min() <= most
    ),
    "airborne": lambda m, a, b, *_: heights(m)[_within(m, a, b)].max() > 10,
    "grounded": lambda m, a, b, *_: (is_down(m, "l") | is_down(m, "r"))[_within(m, a, b)].all(),
    "height": lambda m, a, b, value, *_: (
        _change(centres(m, "pelvis")[:, 1], m, a, b) * (1 if value == "higher" else -1) > 10
    ),
}
