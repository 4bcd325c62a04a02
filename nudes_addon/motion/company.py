"""Several dancers in one motion. The second one's parts end in `.2`, and so on."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np

from ..body.figure import Figure
from ..geometry.arrays import Floats, length
from .camera_framing import dancers_of
from .cues import renamed
from .filters import smoothed
from .motion import Motion, is_constant
from .poses.balance import LEVEL

_SUFFIX = re.compile(r"\.([2-9]|[1-9]\d{1,3})$")
_ARRAYS = ("centres", "orientations", "semi_axes", "colours", "opacities", "offsets", "joined")


def ending_of(number: int) -> str:
    """Of the names of the parts and joints of the dancer who has this number, from 0."""
    return f".{number + 1}" if number else ""


def number_in(name: str) -> int:
    """Of the dancer whose part or joint has this name."""
    found = _SUFFIX.search(name)
    return int(found[1]) - 1 if found else 0


def number_of(figure: Figure) -> int:
    """Which dancer it is, from 0."""
    number = number_in(figure.parts[0])
    return number if all(part.endswith(ending_of(number)) for part in figure.parts) else 0


def unnumbered(figure: Figure) -> Figure:
    """With the names that it has when it dances alone."""
    ending = ending_of(number_of(figure))
    parts = tuple(part.removesuffix(ending) for part in figure.parts)
    joints = tuple(joint._replace(name=joint.name.removesuffix(ending)) for joint in figure.joints)
    return replace(figure, parts=parts, joints=joints)


def _named(figure: Figure, number: int, title: str, group: list[int]) -> Figure:
    suffix = "" if number_of(figure) == number else ending_of(number)
    titles = figure.titles
    if title:
        titles = {part: own for part, own in titles.items() if part not in group} | {
            group[0]: title
        }
    joints = tuple(joint._replace(name=joint.name + suffix) for joint in figure.joints)
    return replace(
        figure, parts=tuple(p + suffix for p in figure.parts), joints=joints, titles=titles
    )


def together(
    motions: list[Motion],
    groups: list[list[int]],
    titles: list[str],
    numbers: Sequence[int] | None = None,
) -> Motion:
    """They have the same frames. `groups` are each one's dancer, among any scenery.

    Without `numbers`, the dancers are numbered in turn.
    """
    dancers = zip(motions, numbers or range(len(motions)), titles, groups, strict=True)
    figures = [_named(own.figure, number, title, group) for own, number, title, group in dancers]
    cues = tuple(
        cue
        for motion, named in zip(motions, figures, strict=True)
        for cue in renamed(motion.cues, dict(zip(motion.parts, named.parts, strict=True)))
    )
    if len(motions) == 1:
        return replace(motions[0], figure=figures[0], dancers=(groups[0],), cues=cues)
    figure = Figure.together(figures)
    firsts = list(accumulate((len(f.parts) for f in figures), initial=0))
    kept = {
        first + part: title
        for f, first in zip(figures, firsts, strict=False)
        for part, title in f.titles.items()
    }
    placed = list(zip(motions, groups, firsts, strict=False))

    def beside(name: str) -> Any:
        arrays = [getattr(motion, name) for motion in motions]
        if not all(map(is_constant, arrays)):
            return np.concatenate(arrays, axis=1)
        one = np.concatenate([array[0] for array in arrays])
        return np.broadcast_to(one, (len(arrays[0]), *one.shape))

    return replace(
        motions[0],
        figure=replace(figure, titles=kept),
        joints=figure.joints,
        **{name: beside(name) for name in _ARRAYS},
        textures=tuple(t._replace(part=t.part + n) for m, _, n in placed for t in m.textures),
        touches=tuple(
            t._replace(part=t.part + n, other=None if t.other is None else t.other + n)
            for m, _, n in placed
            for t in m.touches
        ),
        collision_rules=tuple(
            r._replace(
                part=None if r.part is None else r.part + n,
                other=None if r.other is None else r.other + n,
            )
            for m, _, n in placed
            for r in m.collision_rules
        ),
        cues=cues,
        markers=tuple(sorted({marker for motion in motions for marker in motion.markers})),
        dancers=tuple([part + n for part in group] for _, group, n in placed),
    )


def floor_track(frames: Floats, centres: Floats) -> Floats:
    """The way over the floor of a centre of mass, less its sway, every 20 units."""
    path = smoothed(frames, centres * LEVEL, min(16.0, 1 + float(np.ptp(frames)) / 4))
    along = np.append(0, np.cumsum(length(np.diff(path, axis=0))))
    marks = np.linspace(0, along[-1], int(along[-1] / 20) + 2)
    return np.column_stack([np.interp(marks, along, each) for each in path.T])


def tracked_figures(motion: Motion) -> list[Motion]:
    """Each dancer's movement, or else each moving figure's."""
    moving = set(dancers_of(motion))
    groups = motion.dancers or [group for group in motion.figure.groups if group[0] in moving]
    return [motion.only(group) for group in groups]


def floor_tracks(motion: Motion) -> list[tuple[str, Floats]]:
    """Each moving figure's title and track."""
    return [
        (each.figure.title, floor_track(each.frames, each.centres_of_mass()))
        for each in tracked_figures(motion)
    ]
