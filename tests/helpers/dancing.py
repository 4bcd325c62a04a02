"""Scores for tests, and measures of a dance that use nothing but its ellipsoids."""

import random

import numpy as np

from helpers.support import ROOT

ALL_POSITIONS = sorted(path.stem for path in (ROOT / "presets/positions").glob("*.ben"))
# Those that a class is made of. The others are moments inside steps, and are tested in those.
POSITIONS = """
    arabesque-first arabesque-penchee arabesque-second arabesque-third arms-demi-seconde arms-fifth
    arms-first arms-fourth arms-second arms-third attitude attitude-front bras-bas cou-de-pied
    demi-plie fifth first fondu fourth grand-plie hands-on-waist leg-front leg-side releve
    releve-pointe retire second stand tendu-back tendu-front tendu-side third
""".split()  # noqa: SIM905
HUMANOIDS = ["woman", "man", "frog"]


def score(*frames, header=""):
    """Each frame is its lines, parted by semicolons."""
    body = "".join("frame\n" + frame.replace("; ", "\n") + "\n" for frame in frames)
    return f"benesh 1\n{header}\n{body}"


def random_class(seed, count):
    """Named positions and facings in any order, as no teacher would set them."""
    choose = random.Random(seed).choice
    feet = ["first", "second", "third", "fourth", "fifth"]
    arms = [name for name in POSITIONS if name.startswith(("arms", "bras", "hands"))]
    legs = [name for name in POSITIONS if name not in arms + feet]
    frames = []
    for _ in range(count):
        names = [choose(feet), choose(arms), *choose([[], [choose(legs)], [choose(legs)]])]
        lines = [
            "pelvis",
            "torso",
            "head",
            *(f"position {n} {choose(['', 'mirror'])}" for n in names),
        ]
        lines += choose([[], [], [], [f"facing {choose(range(1, 9))}"]])
        frames.append(choose(["; ".join(lines)] * 4 + [""]))
    return score(*frames)


def number(motion, role):
    """The part, under any prefix."""
    names = [name for name in motion.parts if name.endswith(role)]
    return motion.parts.index(min(names, key=len))


def at(motion, frame):
    (sample,) = np.flatnonzero(np.abs(motion.frames - frame) < 1e-6)
    return sample


def centres(motion, role):
    return motion.centres[:, number(motion, role)]


def axes(motion, role):
    return motion.orientations[:, number(motion, role)]


def joints(motion, role):
    index = next(n for n, joint in enumerate(motion.joints) if joint.name.endswith(role))
    part, offset = motion.joints[index].parts[0], motion.offsets[0, index, 0]
    return motion.centres[:, part] + motion.orientations[:, part] @ offset


def heights(motion, *roles):
    """By sample, the lowest point of these parts, or of all."""
    parts = [number(motion, role) for role in roles] or slice(None)
    reach = np.linalg.norm(motion.orientations[:, parts, 1] * motion.semi_axes[:, parts], axis=-1)
    return (motion.centres[:, parts, 1] - reach).min(axis=1)


def foot_roles(motion, side):
    roles = (f"{side}foot", f"{side}toes", f"{side}heel")
    return [role for role in roles if any(name.endswith(role) for name in motion.parts)]


def front_of_foot(motion, side):
    return f"{side}toes" if f"{side}toes" in motion.parts else f"{side}foot"


def tips(motion, side):
    part = number(motion, front_of_foot(motion, side))
    reach = motion.orientations[:, part, :, 1] * motion.semi_axes[0, part, 1]
    return motion.centres[:, part] - reach


def angle(first, second):
    first, second = (
        v / np.linalg.norm(v, axis=-1, keepdims=True) for v in map(np.array, (first, second))
    )
    return np.degrees(2 * np.arcsin((np.linalg.norm(first - second, axis=-1) / 2).clip(0, 1)))


def flexion(motion, limb):
    """Degrees about the hinge, where negative is backwards. `limb` is as `lleg` or `rarm`."""
    side, is_leg = limb[0], limb[1:] == "leg"
    names = ("hip", "knee", "ankle") if is_leg else ("shldr", "elbow", "wrist")
    upper, lower = np.diff([joints(motion, side + name) for name in names], axis=0)
    hinge = axes(motion, side + ("thigh" if is_leg else "uarm"))[:, :, 0] * (1 if is_leg else -1)
    sine = (np.cross(upper, lower) * hinge).sum(axis=1)
    return np.degrees(np.arctan2(sine, (upper * lower).sum(axis=1)))


def turns_per_sample(motion):
    """By step and part, in degrees."""
    chord = np.linalg.norm(np.diff(motion.orientations, axis=0), axis=(2, 3))
    return np.degrees(2 * np.arcsin((chord / 8**0.5).clip(0, 1)))


def worst_slide(motion, side):
    """How far a foot goes while it is on the floor: by its tip, or its ball if it pivots there."""
    roles = foot_roles(motion, side)
    down = heights(motion, *roles) < 0.5
    # A toe that only brushes the floor in passing bears no weight.
    down &= np.convolve(np.convolve(down, [1, 1, 1], "same") == 3, [1, 1, 1], "same") > 0
    tip, middle = tips(motion, side), centres(motion, front_of_foot(motion, side))
    step, swing = (np.diff(each[:, ::2], axis=0) for each in (tip, middle - tip))
    share = (-(step * swing).sum(axis=1) / ((swing**2).sum(axis=1) + 1e-12)).clip(0, 1.5)
    steps = step + share[:, None] * swing
    worst = slid = 0
    for step, stays in zip(steps, down[:-1] & down[1:], strict=True):
        slid = slid + step if stays else 0
        worst = max(worst, np.linalg.norm(slid))
    return worst
