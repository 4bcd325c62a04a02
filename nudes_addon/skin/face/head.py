"""The modelled head, fitted to a figure."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...body.rest import Rest
from ...geometry.arrays import Floats, Indices, apply
from ...geometry.ellipsoids import Ellipsoids
from ..body.flesh import shapes_of
from ..body.metaball_field import Elements, lone_elements
from ..body.morph import heavier
from ..surface import INFLUENCES, Surface, wrapped
from .features import face_at_rest
from .hair_and_ears import ear, hair
from .muscles import movements
from .patches import Patch, together
from .skull import HEAD, on_skull

_FEATURES = re.compile("eye|brow|nose|mouth|lip|ear|hair")
_NECKS = 0.62, 0.7  # widths against the head's, from the softest face to the most rugged
_NAPE_CENTRE, _NAPE_SIZE = (0, -32, -26), (44, 46, 48)  # within the skull, and behind the mouth


class Head(NamedTuple):
    """In the figure's space, at rest."""

    surface: Surface
    looks: Indices  # by face
    moves: dict[str, Floats]  # by action and vertex


def parts_of_head(rest: Rest) -> list[int]:
    """The head, and then the features on it that a face stands for. Only a human has any."""
    if rest.roles.missing:
        return []
    head = rest.roles.parts["head"]
    parts = [head]
    for part in rest.tree.children()[head]:
        if _FEATURES.search(name := rest.figure.parts[part].lower()):
            parts += [part] if "hair" in name else rest.tree.branch(part)  # a bun stays
    return parts


def hair_of(rest: Rest) -> list[int]:
    return [part for part in parts_of_head(rest)[1:] if "hair" in rest.figure.parts[part].lower()]


def ruggedness(rest: Rest) -> float:
    """A figure with a thick neck gets a square jaw, heavy brows and cropped hair."""
    neck, head = (abs(rest.figure.semi_axes[rest.roles.parts[r], 0]) for r in ("neck", "head"))
    return round(float(np.interp(neck / (head + 1e-9), _NECKS, (0, 1))), 1)


def head_for(rest: Rest, rugged: float, build: float) -> Head:
    part, whole, hairs = rest.roles.parts["head"], rest.ellipsoids(), hair_of(rest)
    # A figure's left is its -x.
    out = whole.orientations[part] * (np.abs(whole.semi_axes[part]) + 1e-9) / HEAD * (-1, 1, 1)
    shapes = shapes_of(rest, np.isin(np.arange(len(whole.centres)), hairs))[1]
    into = np.linalg.inv(out)
    axes, sizes, _ = np.linalg.svd(into @ shapes.shapes())
    cap = hair(Ellipsoids((shapes.centres - whole.centres[part]) @ into.T, axes, sizes), rugged)
    face, moves = _face(rugged)
    patch = together([face, ear(), ear().mirrored(), cap])
    count, quads = len(patch.places), len(patch.quads)
    carriers = np.full((count, INFLUENCES), part)
    carriers[-len(cap.places) :] = hairs[0] if hairs else part
    surface = Surface(
        patch.places @ out.T + whole.centres[part],
        patch.quads.ravel(),
        np.full(quads, 4),
        carriers[patch.quads[:, 0], 0],
        np.empty(0),
        carriers,
        np.tile(np.eye(INFLUENCES)[0], (count, 1)),
    )
    surface.vertices[:] += build and build * heavier(surface, rest)
    spare = (0, count - len(face.places)), (0, 0)
    fitted = {name: np.pad(moves[name] @ out.T, spare) for name in sorted(moves)}
    return Head(wrapped(surface, whole), patch.looks, fitted)


def with_nape(elements: Elements, rest: Rest) -> Elements:
    """With a core for the head, so that a smooth neck widens into the skull and bends with it."""
    part = np.array([rest.roles.parts["head"]])
    centres, axes, sizes = (array[part] for array in rest.ellipsoids())
    scale = np.abs(sizes) / HEAD
    core = Ellipsoids(centres + apply(axes, scale * _NAPE_CENTRE), axes, scale * _NAPE_SIZE)
    return Elements._make(
        map(np.concatenate, zip(elements, lone_elements(part, core), strict=True))
    )


@lru_cache(maxsize=2)
def _face(rugged: float) -> tuple[Patch, dict[str, Floats]]:
    """With its places as points."""
    face = face_at_rest(rugged)
    moves = movements(face, rugged)
    face.places[:] = on_skull(face.places, rugged)
    return face, moves
