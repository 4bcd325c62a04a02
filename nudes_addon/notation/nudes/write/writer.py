"""Writes a figure as a NUDES script."""

from collections.abc import Iterable, Iterator

import numpy as np

from ....body.rest import Rest
from ....geometry.arrays import Floats
from ..dancer_names import as_word
from ..grammar import VERSION
from .pose_lines import triple_words


def figure_script(rest: Rest, colours: Floats, title: str) -> str:
    """The figure standing in its rest pose. `colours` are by part, from 0 to 255."""
    name = as_word(title)
    sections = (
        [f"nudes {VERSION}"],
        declarations(rest, name),
        _actions(rest, colours, name),
        ["stop"],
    )
    return "\n\n".join("\n".join(lines) for lines in sections) + "\n"


def _words(numbers: Iterable[float]) -> str:
    return " ".join(f"{number + 0.0:.7g}" for number in numbers)


def declarations(rest: Rest, name: str) -> Iterator[str]:
    figure, parts = rest.figure, rest.figure.parts
    yield f"figure {name} {len(parts)}"
    for start in range(0, len(parts), 10):
        yield "  " + " ".join(parts[start : start + 10])
    for part, size in zip(parts, figure.semi_axes, strict=True):
        yield f"ellipsoid {part} {_words(size)}"
    for joint, offsets in zip(figure.joints, figure.offsets, strict=True):
        ends = (f"{parts[p]} {_words(o)}" for p, o in zip(joint.parts, offsets, strict=True))
        yield f"joint {joint.name} {'  '.join(ends)}"
        if joint.limits:
            yield f"limit {joint.name} {_words(joint.limits)}"
    masses = figure.masses()
    for number in sorted(figure.densities):
        if figure.semi_axes[number].min() > 0:
            yield f"mass {parts[number]} {_words([masses[number]])}"
    for number, size, place in figure.muscles:
        numbers = np.array([size, place]) * figure.semi_axes[number]
        yield f"muscle {parts[number]} {_words(numbers[0])}  {_words(numbers[1])}"
    if figure.build:
        yield f"build {name} {_words([figure.build])}"
    for ball in figure.metaballs:
        groups = ball.centre, ball.reach, ball.box, [ball.stiffness]
        yield f"metaball {parts[ball.part]} {'  '.join(map(_words, groups))}"


def _actions(rest: Rest, colours: Floats, name: str) -> Iterator[str]:
    figure, tree = rest.figure, rest.tree
    for part, colour in zip(figure.parts, colours.round(), strict=True):
        yield f"repeat 0 1 colour {part} {_words(colour)}"
    for number in tree.order:
        part, parent = figure.parts[number], tree.parent[number]
        orientation = rest.orientations[number]
        if np.allclose(orientation, rest.orientations[parent] if parent >= 0 else np.eye(3)):
            continue
        triple = triple_words(orientation)
        if parent < 0:
            yield f"repeat 0 1 spinto {name} {part} world {triple}"
        else:
            joint = figure.joints[tree.joint[number]].name
            yield f"repeat 0 1 bendto {part} {joint} world {triple}"
    yield f"repeat 0 1 moveto {name} {figure.parts[rest.root]} 0 0 0"
    yield f"repeat 0 1 ground {name}"
