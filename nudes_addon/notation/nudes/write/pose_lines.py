"""NUDES lines that put a humanoid into a pose."""

import numpy as np

from ....body.rest import Rest
from ....geometry.arrays import Floats
from ....geometry.rotations import to_quaternion
from ..triples import triple_of


def triple_words(turn: Floats) -> str:
    return " ".join(f"{angle:.7g}" for angle in triple_of(tuple(to_quaternion(turn).tolist())))


def bendto_lines(rest: Rest, orientations: Floats, parts: list[int]) -> list[str]:
    """Each of these against the part that it hangs on; without a distribution or frames."""
    figure, tree = rest.figure, rest.tree
    names = figure.parts
    return [
        f"bendto {names[part]} {figure.joints[tree.joint[part]].name} {names[parent]} "
        + triple_words(np.transpose(orientations[parent]) @ orientations[part])
        for part in parts
        if (parent := tree.parent[part]) >= 0
    ]
