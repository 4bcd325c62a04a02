"""BVH files for tests, and their kinematics, worked out apart from the product's own."""

import re
from dataclasses import dataclass, replace

import numpy as np

from helpers.dancing import angle, axes, joints
from helpers.support import turn

MIRROR = np.array([-1, 1, 1])  # from a file's axes to the figure's
_ARM = [("Shoulder", 4, 16, 0), ("Arm", 13, 0, 0), ("ForeArm", 28, 0, 0), ("Hand", 25, 0, 0)]
_LEG = [("UpLeg", 9, -5, 0), ("Leg", 0, -42, 0), ("Foot", 0, -41, 0), ("ToeBase", 0, -6, 13)]
_TRUNK = [("Spine", 0, 12, 0), ("Spine1", 0, 20, 0), ("Neck", 0, 22, 0), ("Head", 0, 9, 0)]
# The figure's joints at the ends of each link, and the usual names of the file's.
LINKS = {
    (side[0].lower() + start, side[0].lower() + end): (side + first, side + second)
    for side in ("Left", "Right")
    for start, end, first, second in (
        ("shldr", "elbow", "Arm", "ForeArm"),
        ("elbow", "wrist", "ForeArm", "Hand"),
        ("hip", "knee", "UpLeg", "Leg"),
        ("knee", "ankle", "Leg", "Foot"),
    )
}


def turns_about(axis, degrees):
    first, second = ("xyz".index(axis) + 1) % 3, ("xyz".index(axis) + 2) % 3
    found = np.tile(np.eye(3), (len(degrees), 1, 1))
    found[:, first, first] = found[:, second, second] = np.cos(np.radians(degrees))
    found[:, second, first] = np.sin(np.radians(degrees))
    found[:, first, second] = -found[:, second, first]
    return found


def _euler(matrices, order):
    """The degrees about those axes whose product, in that order, is each matrix."""
    i, j, k = ("xyz".index(axis) for axis in order)
    sign = 1 if (j - i) % 3 == 1 else -1
    first = np.arctan2(-sign * matrices[:, j, k], matrices[:, k, k])
    rest = turns_about(order[0], -np.degrees(first)) @ matrices
    second = np.arctan2(sign * rest[:, i, k], rest[:, k, k])
    third = np.arctan2(sign * rest[:, j, i], rest[:, j, j])
    return np.degrees([first, second, third]).T


@dataclass
class Bvh:
    """A skeleton in motion. An end site is a joint whose name ends in `_site`."""

    names: list
    parents: list
    offsets: np.ndarray  # by joint
    places: np.ndarray  # by joint and frame, against the parent
    turns: np.ndarray  # likewise
    frame_time: float

    @classmethod
    def read(cls, path):
        """Of a tidy file."""
        head, body = re.split(r"Frame Time:\s*", path.read_text("utf-8"))
        frame_time, *lines = body.strip().splitlines()
        columns = iter(np.array([line.split() for line in lines], dtype=float).T)
        names, parents, offsets, places, turns, inside = [], [], [], [], [], [-1]
        for word, *rest in filter(None, map(str.split, head.splitlines())):
            if word in ("ROOT", "JOINT", "End"):
                names.append(f"{names[inside[-1]]}_site" if word == "End" else rest[0])
                parents.append(inside[-1])
                inside.append(len(names) - 1)
            elif word == "}":
                inside.pop()
            elif word == "OFFSET":
                offsets.append(np.array(rest, dtype=float))
                places.append(np.tile(offsets[-1], (len(lines), 1)))
                turns.append(np.tile(np.eye(3), (len(lines), 1, 1)))
            for channel in rest[1:] if word == "CHANNELS" else ():
                if channel.endswith("position"):
                    places[-1][:, "XYZ".index(channel[0])] = next(columns)
                else:
                    turns[-1] = turns[-1] @ turns_about(channel[0].lower(), next(columns))
        return cls(names, parents, *map(np.array, (offsets, places, turns)), float(frame_time))

    @classmethod
    def standing(cls, count, frame_time=0.05):
        """In a T-pose, in centimetres, with y up. It faces along z, and x is to its left."""
        names, parents, offsets = ["Hips"], [-1], [(0, 0, 0)]

        def add(parent, prefix, sign, links, site):
            parent = names.index(parent)
            for name, x, y, z in (*links, (f"{links[-1][0]}_site", *site)):
                names.append(prefix + name)
                parents.append(parent)
                offsets.append((sign * x, y, z))
                parent = len(names) - 1

        add("Hips", "", 1, _TRUNK, (0, 18, 0))
        for side, sign in (("Left", 1), ("Right", -1)):
            add("Spine1", side, sign, _ARM, (16, 0, 0))
            add("Hips", side, sign, _LEG, (0, 0, 7))
        offsets = np.array(offsets, dtype=float)
        places = np.tile(offsets[:, None], (1, count, 1))
        places[0, :, 1] = 96
        turns = np.tile(np.eye(3), (len(names), count, 1, 1))
        return cls(names, parents, offsets, places, turns, frame_time)

    def bend(self, name, axis, degrees):
        """In place, about the joint's own axis as it is now."""
        degrees = np.broadcast_to(degrees, self.turns.shape[1])
        self.turns[self.names.index(name)] @= turns_about(axis, degrees)
        return self

    def with_joint(self, name, parent, offset):
        """With one more, which does not move against its parent."""
        count = self.turns.shape[1]
        return replace(
            self,
            names=[*self.names, name],
            parents=[*self.parents, self.names.index(parent)],
            offsets=np.vstack([self.offsets, offset]),
            places=np.concatenate([self.places, np.tile(offset, (1, count, 1))]),
            turns=np.concatenate([self.turns, np.tile(np.eye(3), (1, count, 1, 1))]),
        )

    def only(self, frames):
        return replace(self, places=self.places[:, frames], turns=self.turns[:, frames])

    def in_the_room(self):
        """By name, each joint's places and each bone's orientations."""
        places, turns = self.places.copy(), self.turns.copy()
        for joint, parent in enumerate(self.parents[1:], 1):
            places[joint] = places[parent] + np.einsum("fij,fj->fi", turns[parent], places[joint])
            turns[joint] = turns[parent] @ turns[joint]
        return dict(zip(self.names, places, strict=True)), dict(zip(self.names, turns, strict=True))

    def with_axes(self, frames):
        """The same movement, with each bone's own axes turned, and so with another zero pose."""
        above = np.array([np.eye(3) if p < 0 else frames[p] for p in self.parents])
        return replace(
            self,
            offsets=np.einsum("jik,ji->jk", above, self.offsets),
            places=np.einsum("jik,jfi->jfk", above, self.places),
            turns=above.swapaxes(1, 2)[:, None] @ self.turns @ np.array(frames)[:, None],
        )

    def along(self, axis):
        """With that axis of each bone pointing to its first child, as in many a studio's files."""
        frames, own = [], np.eye(3)["xyz".index(axis)]
        for joint, parent in enumerate(self.parents):
            ends = [o for o, p in zip(self.offsets, self.parents, strict=True) if p == joint]
            if not (ends and ends[0].any()):
                frames.append(frames[parent] if joint else np.eye(3))
                continue
            line = ends[0] / np.linalg.norm(ends[0])
            normal = np.cross(own, line) + 1e-9 * np.roll(own, 1)
            degrees = np.degrees(np.arccos(np.clip(own @ line, -1, 1)))
            frames.append(turn(normal / np.linalg.norm(normal), degrees))
        return self.with_axes(frames)

    def turned(self, matrix):
        """The movement in a room with other axes. The zero pose stays."""
        places, turns = self.places.copy(), self.turns.copy()
        places[0], turns[0] = places[0] @ matrix.T, matrix @ turns[0]
        return replace(self, places=places, turns=turns)

    def text(self, order="zxy", positions=""):
        """`positions` gives every joint channels that "replace" its offset, or "add" to it."""
        lines, columns = ["HIERARCHY"], []

        def write(joint):
            is_site, offset = self.names[joint].endswith("_site"), self.offsets[joint]
            name = f"{'JOINT' if joint else 'ROOT'} {self.names[joint]}"
            lines.extend(["End Site" if is_site else name, "{"])
            lines.append("OFFSET {:.5f} {:.5f} {:.5f}".format(*offset))
            if not is_site:
                channels = [f"{axis.upper()}rotation" for axis in order]
                if positions or not joint:
                    channels[:0] = "Xposition", "Yposition", "Zposition"
                    columns.append(self.places[joint] - offset * (positions == "add" and joint > 0))
                columns.append(_euler(self.turns[joint], order))
                lines.append(f"CHANNELS {len(channels)} {' '.join(channels)}")
            for child in np.flatnonzero(np.array(self.parents) == joint):
                write(child)
            lines.append("}")

        write(0)
        rows = np.column_stack(columns)
        lines += ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {self.frame_time:.8f}"]
        row = " ".join(["%.5f"] * rows.shape[1])
        return "\n".join(lines + [row % tuple(each) for each in rows.tolist()]) + "\n"

    def saved(self, path, **options):
        path.write_text(self.text(**options), "utf-8")
        return path


def dance(count=21):
    """It starts in a T-pose; then every part but the standing right leg moves, and comes back."""
    wave = np.sin(np.linspace(0, 2 * np.pi, count))
    swell = np.sin(np.linspace(0, np.pi, count)) ** 2
    take = Bvh.standing(count).bend("Hips", "y", 40 * swell).bend("Spine", "x", 15 * wave)
    take.bend("Head", "y", 50 * wave).bend("Head", "x", 20 * swell)
    take.bend("LeftArm", "z", -70 * swell).bend("LeftArm", "x", 40 * wave)
    take.bend("LeftForeArm", "y", -80 * swell).bend("LeftHand", "x", 50 * wave)
    take.bend("RightArm", "y", 60 * swell).bend("RightHand", "z", 40 * wave)
    take.bend("LeftUpLeg", "y", 30 * swell).bend("LeftUpLeg", "x", -80 * swell)
    return take.bend("LeftLeg", "x", 70 * swell).bend("LeftFoot", "x", 40 * swell)


def at_frames(motion, take, values):
    """A motion's values at the times of the file's frames."""
    seconds = np.arange(take.turns.shape[1]) * take.frame_time
    own = (motion.frames - 1) / motion.rate
    return np.column_stack([np.interp(seconds, own, each) for each in values.T])


def link_errors(motion, take, links=LINKS):
    """By link and frame, the degrees between the figure's limbs and the file's."""
    places, _ = take.in_the_room()
    return np.array(
        [
            angle(
                at_frames(motion, take, joints(motion, end) - joints(motion, start)),
                (places[second] - places[first]) * MIRROR,
            )
            for (start, end), (first, second) in links.items()
        ]
    )


def facing_errors(motion, take):
    """By part, the most degrees between the way it faces and the way its bone says.

    `take` has a T-pose for its zero pose, with the thumbs, the knees and the toes toward z.
    """
    _, turns = take.in_the_room()
    forward, up = (0, 0, 1), (0, 1, 0)
    seen = {
        "pelvis": ("Hips", axes(motion, "pelvis")[..., 2], forward),
        "chest": ("Spine1", axes(motion, "shldrs")[..., 2], forward),
        "face": ("Head", axes(motion, "head")[..., 2], forward),
        "crown": ("Head", axes(motion, "head")[..., 1], up),
    }
    for name, s, sign in (("Left", "l", 1), ("Right", "r", -1)):
        seen |= {
            f"{s}uarm": (f"{name}Arm", axes(motion, f"{s}uarm")[..., 2], forward),
            f"{s}thumb": (f"{name}Hand", axes(motion, f"{s}hand")[..., 2], forward),
            f"{s}fingers": (f"{name}Hand", axes(motion, f"{s}hand")[..., 1], (-sign, 0, 0)),
            f"{s}thigh": (f"{name}UpLeg", axes(motion, f"{s}thigh")[..., 2], forward),
            f"{s}toes": (f"{name}Foot", -axes(motion, f"{s}foot")[..., 1], forward),
            f"{s}instep": (f"{name}Foot", axes(motion, f"{s}foot")[..., 2], up),
        }
    return {
        part: angle(at_frames(motion, take, own), turns[bone] @ way * MIRROR).max()
        for part, (bone, own, way) in seen.items()
    }
