"""How near a written score comes to the movement that it was written from."""

import re
from collections import Counter

import numpy as np

from helpers.dancing import angle, centres, foot_roles, heights, joints, tips

LINKS = [
    (side + first, side + second)
    for side in "lr"
    for first, second in (
        ("shldr", "elbow"),
        ("elbow", "wrist"),
        ("hip", "knee"),
        ("knee", "ankle"),
    )
]


def on_frames(motion, values, frames):
    return np.column_stack([np.interp(frames, motion.frames, each) for each in values.T])


def limb_errors(source, again):
    """The mean degrees between the two, in the room, for each of the limbs' eight links."""
    frames = np.arange(1, source.frames[-1])
    return np.array(
        [
            angle(
                *(on_frames(m, joints(m, b) - joints(m, a), frames) for m in (source, again))
            ).mean()
            for a, b in LINKS
        ]
    )


def travel_error(source, again):
    """How far apart they end, against the length of the source's way."""
    frames = np.append(np.arange(1, source.frames[-1], 10), source.frames[-1])
    first, second = (on_frames(m, centres(m, "pelvis"), frames)[:, ::2] for m in (source, again))
    way = np.linalg.norm(np.diff(first, axis=0), axis=1).sum()
    return np.linalg.norm(first[-1] - first[0] - second[-1] + second[0]) / way


def steps(motion, floor):
    """The frame and the side of each landing, after which a foot stays for a tenth of a second."""
    found, frames = [], np.arange(1, motion.frames[-1], 0.5)
    for side in "lr":
        height = np.interp(frames, motion.frames, heights(motion, *foot_roles(motion, side)))
        points = (
            on_frames(motion, e, frames)
            for e in (tips(motion, side), joints(motion, side + "ankle"))
        )
        speeds = [np.linalg.norm(np.gradient(each[:, ::2], axis=0), axis=1) * 40 for each in points]
        down = (height < floor) & (np.min(speeds, axis=0) < 620)
        place = on_frames(motion, tips(motion, side), frames)
        last = None
        for first, end in np.flatnonzero(np.diff(down, prepend=False, append=False)).reshape(-1, 2):
            is_new = (
                last is None
                or np.linalg.norm(place[first] - place[last]) > 125
                or height[last:first].max() > 50
            )
            if is_new and end - first < 4:
                continue
            found += [(frames[first], side)] * bool(is_new and first)
            last = end - 1
    return sorted(found)


def most_in_a_beat(text):
    """Of a Laban text's directions for one part; a Benesh beat has four frames at most."""
    counts, bar = Counter(), 0
    for line in text.splitlines():
        bar += line.startswith("bar")
        if found := re.match(r"\s+(\d+)[.\d]*\s+(?:step )?(left|right) (\S+)", line):
            limb = {"upper-arm": "arm", "thigh": "leg"}.get(found[3], found[3])
            counts[bar, found[1], found[2], "step" if "step" in line else limb] += 1
    return max(counts.values())
