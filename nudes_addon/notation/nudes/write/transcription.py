"""Writes any motion as a NUDES script: its figures, and a line for each change."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from ....body.kinematics import declared_centres, unturned
from ....body.rest import Rest, rests_of
from ....body.tree import Tree
from ....files import MAX_FILE_BYTES, writable
from ....geometry.arrays import Flags, Floats, length
from ....motion.in_betweens import with_betweens
from ....motion.motion import Camera, Motion
from ....motion.tracks import Track, bracket, shapes_at, tracks_of
from ....problems import NudesError
from ...text.cue_words import written_words
from ...text.folder import Folder, is_inside
from .. import limits
from ..distributions import rounded
from ..grammar import VERSION
from .spans import Span, spans_by, spans_times, spans_to, spans_turned, words
from .writer import declarations

# What all the turns from a root to any part may miss by, together.
_TURN = math.radians(0.1)  # an import into Blender needs the rest of half a degree
_SWING = 2.0  # units
# What any one other value may miss by.
_PLACE = 0.5
_SLIDE = 0.05
_SIZE = 0.25
_SHADE = 0.4  # of 255
_LEAST_SIZE = 1e-6  # as nothing can grow from zero


def script_text(motion: Motion) -> str:
    """It plays the motion's whole frames, within half a degree and a few units."""
    rests, rig = rests_of(motion.figure, motion.orientations)
    motion = _named(_at_whole_frames(motion, rig))
    first, last = int(motion.frames[0]), int(motion.frames[-1])
    cast = _Cast(motion, [group[0] for group in rig.groups()])
    rate = f", at {motion.rate:g} frames a second" if motion.rate else ""
    lines = [_comment(f"From {Path(motion.source).name or 'a motion'}{rate}")]
    if motion.camera and motion.camera.width > Camera._field_defaults["width"]:
        lines.append(_comment("A script's picture is 1000 units across: render with --wall 5"))
    lines.append(f"nudes {VERSION}")
    lines += _figures(motion, rests, list(cast.figures))
    lines += [f"view {first - 1} {last}"] * (first > 1)
    lines += ["", f"repeat 0 {last} moveby every world 0 0 0  * holds the film to its length"]
    spans = [span for passage in _passages(motion) for span in cast.perform(passage)]
    lines += _in_order(motion, [*spans, *_events(motion), *_cues(motion)])
    text = "\n".join([*lines, "stop", ""])
    if (size := len(text.encode())) > MAX_FILE_BYTES:
        raise NudesError(
            f"as a script this takes {size:,} bytes, over the limit of {MAX_FILE_BYTES:,}; "
            "take a part of it, or fewer frames a second",
            motion.source,
        )
    return text


def _at_whole_frames(motion: Motion, rig: Tree) -> Motion:
    """From frame 1 or later, and with sizes that keep their first sign."""
    if motion.frames[0] < 1:
        motion = motion.retimed(1 + math.ceil(1 - motion.frames[0]), 1)
    frames = np.arange(math.floor(motion.frames[0] + 1e-6), motion.frames[-1] + 1 - 1e-6)
    most = min(limits.MAX_FRAMES, limits.MAX_PART_FRAMES // len(motion.parts))
    if frames[-1] > most:
        raise NudesError(f"a script of this scene may have at most {most:,} frames", motion.source)
    if bracket(motion.frames, frames)[1].any():
        motion = with_betweens(motion, rig)
    before, share = bracket(motion.frames, frames)
    after = np.minimum(before + 1, len(motion.frames) - 1)

    def sampled(array: Any) -> Any:
        if array.dtype == bool or not share.any():
            return array[before]
        return array[before] + ((array[after] - array[before]).T * share).T

    shapes = shapes_at(motion, rig, frames)._asdict() if share.any() else {}
    whole = motion.resampled(sampled, **shapes)
    sizes = np.maximum(np.abs(whole.semi_axes), _LEAST_SIZE)
    figure = replace(motion.figure, semi_axes=np.copysign(sizes[0], whole.semi_axes[0]))
    return replace(whole, figure=figure, frames=frames, semi_axes=sizes)


def _unique(name: str, taken: Iterable[str]) -> str:
    """One word that is like none of the others, in any case."""
    word = "_".join(name.translate(dict.fromkeys(map(ord, "*\0\ufffd"), " ")).split()) or "figure"
    used = {each.lower() for each in taken}
    choices = (f"{word}_{number}" if number > 1 else word for number in count(1))
    return next(choice for choice in choices if choice.lower() not in used)


def _named(motion: Motion) -> Motion:
    """Each joint has a name of its own, and no part hides `world`."""
    names: list[str] = []
    for joint in motion.joints:
        names.append(_unique(joint.name, names))
    joints = tuple(j._replace(name=name) for j, name in zip(motion.joints, names, strict=True))
    parts = tuple(_unique(p, motion.parts) if p == "world" else p for p in motion.parts)
    figure = replace(motion.figure, parts=parts, joints=joints[: len(motion.figure.joints)])
    return replace(motion, figure=figure, joints=joints)


def _comment(text: str) -> str:
    return "* " + " ".join(writable(text).split())


def _figures(motion: Motion, rests: list[Rest], titles: list[str]) -> Iterator[str]:
    for group, rest, title in zip(motion.figure.groups, rests, titles, strict=True):
        yield ""
        yield from declarations(replace(rest, figure=motion.figure.only(group)[0]), title)
    for number in range(len(motion.figure.joints), len(motion.joints)):
        joint = motion.joints[number]
        if joint.limits and motion.joined[:, number].any():
            yield f"limit {joint.name} {words(joint.limits)}"


def _passages(motion: Motion) -> Iterator[Motion]:
    """Each starts on the last one's last frame. One that makes or undoes joints is one step."""
    yield _opening(motion)
    changes = np.flatnonzero((motion.joined[1:] != motion.joined[:-1]).any(axis=1))
    for first, last in pairwise(sorted({0, *changes, *(changes + 1), len(motion.frames) - 1})):
        yield _between(motion, first, last)


def _between(motion: Motion, first: int, last: int) -> Motion:
    return motion.resampled(lambda array: array[first : last + 1])


def _opening(motion: Motion) -> Motion:
    """From the stage as it is before any line, to the first frame."""
    figure, start = motion.figure, motion.resampled(lambda array: array[[0, 0]])

    def after(unset: Any, array: Floats) -> Floats:
        return np.array([np.broadcast_to(unset, array.shape[1:]), array[0]], dtype=float)

    view, offsets = start.camera, start.offsets.copy()
    offsets[0, : len(figure.joints)] = figure.offsets
    return replace(
        start,
        frames=start.frames - (1, 0),
        centres=after(declared_centres(figure, figure.tree()), start.centres),
        orientations=after(unturned(figure), start.orientations),
        offsets=offsets,
        colours=after((255, 128, 64), start.colours),
        opacities=after(1, start.opacities),
        camera=view and Camera(after(0, view.angles), after(500, view.place)),
        light=None if start.light is None else after(255, start.light),
    )


class _Cast:
    """Knows a figure's name for each connected group, as joints are made and undone."""

    def __init__(self, motion: Motion, roots: list[int]) -> None:
        self.parts, self.joints = motion.parts, motion.joints
        groups = motion.figure.groups
        # The larger figure leads when two are joined.
        self.roots = [root for _, root in sorted(zip(groups, roots, strict=True), key=_by_size)]
        self.figures: dict[str, int] = {}  # a part of each
        self.taken = ["every", "all", "world"]
        for group in groups:
            self._name(motion.figure.only(group)[0].title, group[0])

    def _name(self, wanted: str, part: int) -> str:
        self.taken.append(name := _unique(wanted, self.taken))
        self.figures[name] = part
        return name

    def _names_in(self, parts: list[int]) -> list[str]:
        members = set(parts)
        return [name for name, part in self.figures.items() if part in members]

    def _tree(self, joined: Flags) -> Tree:
        links = {int(number): self.joints[number].parts for number in np.flatnonzero(joined)}
        return Tree.of(len(self.parts), links, self.roots)

    def perform(self, passage: Motion) -> Iterator[Span]:
        start, end = int(passage.frames[0]), int(passage.frames[-1])
        joined = passage.joined[0].copy()
        for number in np.flatnonzero(joined & ~passage.joined[-1]):
            yield Span(start, end, self._detach(int(number), self._tree(joined)))
            joined[number] = False
        tree = self._tree(joined)
        tracks = tracks_of(passage, tree)
        for group in tree.groups():
            yield from _posing(passage, tree, tracks, group, self._names_in(group)[0])
        yield from _looks(passage)
        for number in np.flatnonzero(passage.joined[-1] & ~joined):
            joint, place = self.joints[number], words(passage.offsets[-1, number, 1], 3)
            first, second = (self.parts[part] for part in joint.parts)
            yield Span(start, end, f"attach {first} {joint.name} {second} {place}")

    def _detach(self, joint: int, tree: Tree) -> str:
        """The side that leaves keeps one name at most, as DETACH may hand its others over."""
        part = tree.joint.index(joint)
        side, whole = tree.branch(part), tree.branch(tree.lineage(part)[-1])
        if self._names_in(side) == self._names_in(whole):
            part, side = tree.parent[part], sorted(set(whole) - set(side))
        name, *others = self._names_in(side) or [self._name(f"loose_{self.parts[part]}", part)]
        for other in others:
            del self.figures[other]
        return f"detach {self.parts[part]} {self.joints[joint].name} {name}"


def _by_size(pair: tuple[list[int], int]) -> int:
    return -len(pair[0])


def _posing(
    passage: Motion, tree: Tree, tracks: list[Track], group: list[int], title: str
) -> Iterator[Span]:
    """Of one connected group."""
    frames, names, root = passage.frames, passage.parts, group[0]
    shifted = np.zeros(len(frames), dtype=bool)
    actions = {root: f"spinto {title} {names[root]} world"}
    for part in group[1:]:
        joint = passage.joints[tree.joint[part]].name
        parent = tree.parent[part]
        track = tracks[part]
        actions[part] = f"bendto {names[part]} {joint} {names[parent]}"
        yield from spans_by(f"movjnt {joint} {names[part]}", frames, -track.grips, _SLIDE)
        seat = track.arms + tracks[parent].grips
        for span in spans_by(f"movjnt {joint} {names[parent]}", frames, -seat, _SLIDE):
            # This slides the root too, which must then be put in its place.
            shifted |= (span.start < frames) & (frames <= span.end)
            yield span
    yield from _turning(tree, tracks, actions)
    yield from spans_to(f"moveto {title} {names[root]}", frames, tracks[root].arms, _PLACE, shifted)


def _turning(tree: Tree, tracks: list[Track], actions: dict[int, str]) -> Iterator[Span]:
    """Errors add up along a limb, so each joint takes a share of what its parents left."""
    reach = {
        p: float((length(tracks[p].grips) + tracks[p].sizes.max(axis=1)).max()) for p in actions
    }
    turns = {part: bool(np.ptp(tracks[part].turns, axis=0).max() > 1e-9) for part in actions}
    below = dict.fromkeys(actions, 0)  # the most joints that turn, on any way out from it
    for part in reversed(actions):
        if (parent := tree.parent[part]) >= 0:
            reach[parent] = max(reach[parent], length(tracks[part].arms).max() + reach[part])
            below[parent] = max(below[parent], below[part] + turns[part])
    left: dict[int, Floats] = {}
    for part, action in actions.items():
        track = tracks[part]
        left[part] = left.get(tree.parent[part], np.ones(len(track.frames)))
        if turns[part]:
            whole = min(_TURN, _SWING / reach[part])
            allowed = whole * left[part] / math.sqrt(1 + below[part])
            decimals = math.ceil(-math.log10(math.degrees(whole) / 10))
            spans, errors = spans_turned(action, track.frames, track.turns, allowed, decimals)
            left[part] = np.maximum(left[part] - errors / whole, 1e-6)
            yield from spans


def _looks(passage: Motion) -> Iterator[Span]:
    frames = passage.frames
    for part, name in enumerate(passage.parts):
        yield from spans_times(f"groell {name}", frames, passage.semi_axes[:, part], _SIZE)
        yield from spans_to(f"colour {name}", frames, passage.colours[:, part], _SHADE)
        yield from spans_to(f"opacty {name}", frames, 100 * passage.opacities[:, [part]], _SHADE)
    if passage.camera:
        yield from spans_to("observe", frames, passage.camera.angles, 0.02)
        yield from spans_to("place", frames, passage.camera.place, _PLACE)
    if passage.light is not None:
        yield from spans_to("lghtng", frames, passage.light, _SHADE)


def _events(motion: Motion) -> Iterator[Span]:
    def at(frame: float, action: str) -> Span:
        end = math.ceil(min(max(frame, motion.frames[0]), motion.frames[-1]) - 1e-6)
        return Span(end - 1, end, action)

    for frame, part, image, pixel, _ in motion.textures:
        # The path is from the script's folder, and only a path of one word can be written.
        name = Folder.of(motion.source).name_of(Path(image))
        is_writable = is_inside(name) and name.split() == [name] and "*" not in name
        word = name if is_writable else Path(image).name
        yield at(frame, f"texture {motion.parts[part]} {word} {words(pixel)}")
    for rule in motion.collision_rules:
        pair = ("world" if part is None else motion.parts[part] for part in (rule.part, rule.other))
        yield at(rule.frame, " ".join(["allow" if rule.allowed else "forbid", *pair]))
    if motion.figure_frame is not None:
        yield at(motion.figure_frame, "write")


def _cues(motion: Motion) -> Iterator[Span]:
    """None may make the film longer."""
    for cue in motion.cues:
        if cue.kind == "grasp" and not cue.other:  # A script has no word for a hand on the floor.
            continue
        first, last = (
            min(max(rounded(e), 0), int(motion.frames[-1])) for e in (cue.first, cue.last)
        )
        start, end = max(min(first, last - 1), 0), max(last, 1)
        if cue.kind == "say" and cue.last <= cue.first:
            start = end = min(first, int(motion.frames[-1]) - 1)
        rest = cue.other or written_words(cue.kind, cue.word, cue.amount)
        yield Span(start, end, f"{cue.kind} {cue.part} {rest}".rstrip())


def _in_order(motion: Motion, spans: list[Span]) -> list[str]:
    """By their first frames, and otherwise as they came. Markers head them as comments."""
    headings = [(math.floor(m.frame + 1e-6), f"\n{_comment(m.text)}") for m in motion.markers]
    lines = headings + [(span.start, str(span)) for span in spans]
    return [text for _, text in sorted(lines, key=lambda line: line[0])]
