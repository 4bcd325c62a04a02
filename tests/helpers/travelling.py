"""Measures of a body that travels, which use nothing but its ellipsoids."""

import numpy as np

from helpers.dancing import flexion, foot_roles, joints, number
from helpers.support import SHARED, turn


def bottoms(motion, parts):
    """By sample and part, its lowest point."""
    shapes = motion.orientations[:, parts] * motion.semi_axes[:, parts, None]
    down = shapes[..., 1, :] / np.linalg.norm(shapes[..., 1, :], axis=-1, keepdims=True)
    return motion.centres[:, parts] - np.einsum("...ij,...j->...i", shapes, down)


def slip(motion, roles, ground=None, touching=1.0):
    """The farthest that these parts skid in one stay on the ground. Rolling is no skid."""
    parts = [number(motion, role) for role in roles]
    points = bottoms(motion, parts)
    heights = points[..., 1] - (0 if ground is None else ground(points))
    rows, low = np.arange(len(points) - 1), (heights[:-1] + heights[1:]).argmin(axis=1)
    part, point = np.array(parts)[low], (points[rows, low] + points[rows + 1, low]) / 2
    # The bit of the part that is on the ground between two samples, in each of them.
    local = sum(
        np.einsum("ni,nij->nj", point - motion.centres[r, part], motion.orientations[r, part]) / 2
        for r in (rows, rows + 1)
    )
    first, second = (
        motion.centres[r, part] + np.einsum("nij,nj->ni", motion.orientations[r, part], local)
        for r in (rows, rows + 1)
    )
    down, worst, slid = heights.min(axis=1) < touching, 0, 0
    for step, stays in zip((second - first)[:, ::2], down[:-1] & down[1:], strict=True):
        slid = slid + step if stays else 0
        worst = max(worst, np.linalg.norm(slid))
    return worst


def foot_slip(motion, ground=None):
    return max(slip(motion, foot_roles(motion, side), ground) for side in "lr")


def sinking(motion, ground=None):
    points = bottoms(motion, list(range(len(motion.parts))))
    return -(points[..., 1] - (0 if ground is None else ground(points))).min()


def past_limits(motion):
    """By joint, the most degrees by which it passes a limit: in swing, and then in twist."""
    found = {}
    for joint in motion.joints:
        if joint.limits:
            child, parent = (motion.orientations[:, part] for part in joint.parts)
            local = parent.swapaxes(1, 2) @ child
            x, y, z = local[:, :, 1].T
            scale = np.degrees(np.arctan2(np.hypot(x, z), y)) / (np.hypot(x, z) + 1e-12)
            twist = np.arctan2(local[:, 0, 2] - local[:, 2, 0], local[:, 0, 0] + local[:, 2, 2])
            twist = np.degrees(twist) * (y > -0.5)
            angles = np.c_[scale * z, twist, -scale * x]
            low, high = np.reshape(joint.limits, (3, 2)).T
            # An arm overhead may have come there the long way round.
            other = angles * (1 - np.outer(360 / np.hypot(*angles.T[::2]).clip(1), (1, 0, 1)))
            past = [np.abs(each - each.clip(low, high)).max(axis=1) for each in (angles, other)]
            past = np.where(y > -0.5, past[0], np.minimum(*past))
            if max(map(abs, joint.limits)) >= 180:  # It is no farther from them than from overhead.
                past = np.minimum(past, np.degrees(np.arccos(-y.clip(-1, 1))) * (y > -0.97))
            if (worst := past.max()) > 0.5:
                found[joint.name] = round(worst, 1)
    return found


def off_balance(motion, sample, touching=3.0):
    """How far the centre of mass is outside the parts on the floor; negative is inside."""
    masses = motion.figure.masses()
    centre = (masses @ motion.centres[sample] / masses.sum())[::2]
    parts = np.flatnonzero(bottoms(motion, slice(None))[sample, :, 1] < touching)
    ways = np.array([[np.cos(a), np.sin(a)] for a in np.linspace(0, 2 * np.pi, 72)])
    # Flesh spreads a little round each point of contact.
    points = bottoms(motion, parts)[sample][:, ::2]
    return ((centre @ ways.T) - (points @ ways.T).max(axis=0)).max() - 20


def knee_snap(motion, seconds):
    """The quickest that a knee straightens through its last 3 degrees, in degrees a second."""
    bends = np.array([flexion(motion, f"{side}leg") for side in "lr"])
    speeds = -np.diff(bends) / np.diff(seconds)
    return (speeds * (bends[:, 1:] < 3)).max()


def leg_angles(hip, knee, ankle, ahead):
    """Degrees by sample: the thigh forward of plumb, and the knee's bend."""
    thigh, shin = (np.degrees(np.arctan2(v @ ahead, -v[:, 1])) for v in (knee - hip, ankle - knee))
    return np.array([thigh, thigh - shin])


def one_cycle(hip, knee, ankle, seconds):
    """The hip and knee curves, between two moments when the foot is farthest ahead."""
    ahead = (hip[-1] - hip[0]) * (1, 0, 1)
    ahead /= np.linalg.norm(ahead)
    lead = (ankle - hip) @ ahead
    peaks = [
        n
        for n in range(1, len(lead) - 1)
        if lead[n] > 0.7 * lead.max() and lead[n] == lead[np.abs(seconds - seconds[n]) < 0.3].max()
    ]
    first, last = peaks[len(peaks) // 2 - 1 :][:2]
    times = np.linspace(seconds[first], seconds[last], 100)
    return np.array(
        [np.interp(times, seconds, each) for each in leg_angles(hip, knee, ankle, ahead)]
    )


def walked_cycle(motion, seconds, side="l"):
    return one_cycle(*(joints(motion, side + name) for name in ("hip", "knee", "ankle")), seconds)


def recorded_cycle(side="Left"):
    """Of the shared motion capture of a walk. Its first frame is a T-pose."""
    head, rows = (SHARED / "mocap/walk.bvh").read_text().split("MOTION")
    rows = rows.strip().splitlines()
    values = iter(np.array([row.split() for row in rows[3:]], dtype=float).T)
    words, stack, points = iter(head.split()), [(np.zeros(3), np.eye(3))], {}
    for word in words:
        if word in ("ROOT", "JOINT", "End"):
            name = next(words)
        elif word == "OFFSET":
            place, axes = stack[-1]
            stack.append((place + axes @ [float(next(words)) for _ in range(3)], axes))
        elif word == "CHANNELS":
            place, axes = stack.pop()
            for channel in [next(words).lower() for _ in range(int(next(words)))]:
                if channel.endswith("position"):
                    place = place + next(values)[:, None] * np.eye(3)["xyz".index(channel[0])]
                else:
                    axes = axes @ np.array([turn(channel[0], each) for each in next(values)])
            stack.append((place, axes))
            points[name] = place
        elif word == "}":
            stack.pop()
    seconds = np.arange(len(rows) - 3) * float(rows[1].split()[-1])
    return one_cycle(*(points[side + name] for name in ("UpLeg", "Leg", "Foot")), seconds)
