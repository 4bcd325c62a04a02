"""Reads a BVH file: its frames, and from them and its hierarchy each skeleton's movement."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ...analysis.capture.recording import Recording
from ...body.skeletons.bone_map import Skeleton
from ...files import check_encoding
from ...geometry.arrays import Floats, length
from ...geometry.rotations import X, Y, Z, about
from ...problems import Notice, NudesError, quoted
from .bvh_header import LARGEST_NUMBER, Header, Joint, Line, numbered_lines, read_header
from .kinematics import recording_of
from .limits import check_seconds, reading, stride_for

_AXES = {"x": X, "y": Y, "z": Z}
_BLOCK = 512  # lines that are turned into numbers at once


def read_bvh(path: Path) -> tuple[list[Recording], list[Notice]]:
    """A recording for each `ROOT`, and the warnings."""
    source = str(path)
    with reading(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = numbered_lines(file, source)
        header = read_header(lines, source)
        frames, values = _read_frames(lines, header, source)
    notices = []
    if (count := frames[-1] + 1) != header.frame_count:
        message = f"this says {header.frame_count} frames, but the file has {count}, which are read"
        notices.append(Notice(message, source, header.count_line))
    seconds = np.array(frames) * header.frame_time
    return [_recording(joints, seconds, values) for joints in header.skeletons], notices


def _read_frames(lines: Iterator[Line], header: Header, source: str) -> tuple[list[int], Floats]:
    """The numbers of the sampled frames, from 0, and their values. Every frame is checked."""
    stride = stride_for(1 / header.frame_time)
    sampled, count = [], 0
    while block := list(islice(lines, _BLOCK)):
        rows = _numbers(block, header.channel_count, source)
        sampled.append(rows[-count % stride :: stride].copy())
        count += len(block)
        check_seconds((count - 1) * header.frame_time, source, block[-1].number)
    if not count:
        raise NudesError("the file has no frames; is it cut short?", source, header.count_line)
    frames = list(range(0, count, stride))
    if frames[-1] != count - 1:
        frames.append(count - 1)
        sampled.append(rows[-1:])
    return frames, np.concatenate(sampled)


def _numbers(block: list[Line], width: int, source: str) -> Floats:
    """A row for each line. Some exporters write the decimal comma of their user's language."""
    texts = [line.text.replace(",", ".") for line in block]
    rows = _parsed(texts)
    if rows is not None and rows.shape[1] == width:
        return rows
    for line, text in zip(block, texts, strict=True):
        if (row := _parsed([text])) is None or row.size != width:
            check_encoding(text, source, line.number)
            raise NudesError(_damage(line.text.split(), width), source, line.number)
    raise AssertionError("a block is sound if each of its lines is")


def _parsed(texts: list[str]) -> Floats | None:
    try:
        rows = np.loadtxt(texts, comments=None, ndmin=2)
    except ValueError:
        return None
    return rows if (np.abs(rows) < LARGEST_NUMBER).all() else None


def _damage(words: list[str], width: int) -> str:
    for place, word in enumerate(words[:width], 1):
        if _parsed([word.replace(",", ".")]) is None:
            return f"value {place} of this frame, {quoted(word)}, is not a number that can be used"
    hint = "is the file cut short?" if len(words) < width else "are two lines run together?"
    return f"this frame has {len(words)} values, but the skeleton has {width} channels; {hint}"


def _recording(joints: list[Joint], seconds: Floats, values: Floats) -> Recording:
    heads = np.array([joint.offset for joint in joints])
    for bone, joint in enumerate(joints[1:], 1):
        heads[bone] += heads[joint.parent]
    names = tuple(joint.name for joint in joints)
    parents = tuple(joint.parent for joint in joints)
    local_pose = partial(_local_pose, joints, values)
    return recording_of(Skeleton(names, parents, heads, heads), seconds, local_pose)


def _local_pose(
    joints: list[Joint], values: Floats, bone: int, samples: slice
) -> tuple[Floats, Floats]:
    """Rotations act in the order of their channels. A figure has no use for scales."""
    joint, rows = joints[bone], values[samples]
    places = np.tile(joint.offset, (len(rows), 1))
    turns = np.eye(3)
    is_shift = _positions_are_shifts(joint, values[0])
    for channel, column in joint.channels:
        axis, kind = channel[0], channel[1:]
        if kind == "rotation":
            turns = turns @ about(_AXES[axis], np.radians(rows[:, column]))
        elif kind == "position":
            index = "xyz".index(axis)
            places[:, index] = rows[:, column] + (joint.offset[index] if is_shift else 0)
    return places, turns


def _positions_are_shifts(joint: Joint, first_frame: Floats) -> bool:
    """Position channels most often take the place of the offset, but some files add them to it.

    Below the root it is plain which: a bone keeps about its length.
    """
    columns = {"xyz".index(name[0]): at for name, at in joint.channels if name[1:] == "position"}
    position, offset = first_frame[list(columns.values())], joint.offset[list(columns)]
    return joint.parent >= 0 and bool(length(position) < length(offset) / 2)
