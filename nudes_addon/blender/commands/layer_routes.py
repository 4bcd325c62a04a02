"""Sends each line of a command to the layer in which it will show.

That is the source's edits, unless the line moves bones that a higher layer has taken over.
"""

from typing import NamedTuple

import numpy as np

from ...notation.nudes.edit.passages import Passage, Subject, definitions, passages
from ...notation.nudes.model import EVERY
from ...problems import NudesError
from .. import stored
from ..animation import nla_stack
from ..animation.fcurves import keys_of
from ..animation.pose_curves import REST_VALUES, bone_path
from ..hands.finger_changes import finger_paths
from ..reload.later_commands import Cast, has_commands
from ..rig.finger_bones import fingered_hands
from ..sources.source import Source

_SOURCE_NAME = "the command"  # in messages


class Routes(NamedTuple):
    edits: str
    later: dict[int, str]  # by the figure's number in the cast


def layers_over(member: Source) -> list[nla_stack.Layer]:
    """Those that may hide the source's keys, or move the figure from where they put it.

    The user's adding layers and collision fixes are not among them, as they are meant to ride on
    whatever is beneath.
    """
    return [
        layer
        for layer in nla_stack.layers_with(member.armature, member.action)
        if stored.is_ours(layer.action) or not nla_stack.adds(layer)
        if any(path.startswith("pose.bones") for path in nla_stack.keyed_paths([layer]))
    ]


def route(cast: Cast, commanded: int, lines: str) -> Routes:
    """A line that does not say whom it moves is taken to move the `commanded` figure."""
    defined = definitions(cast.edits, cast.layers.recipe.edits_path, cast.figure)
    found = passages(lines, _SOURCE_NAME, cast.figure, defined)
    moved = [_moved_by(cast, passage, commanded) for passage in found]
    # One figure's lines stay together, as each may go on from where another leaves it.
    covered = {
        number
        for passage, numbers in zip(found, moved, strict=True)
        if any(_body_is_covered(cast, number, passage) for number in numbers)
        for number in numbers
    }
    edits, later = "", dict[int, str]()
    for passage, numbers in zip(found, moved, strict=True):
        is_hidden = Subject.BODY in passage.subjects and covered.intersection(numbers)
        if not (is_hidden or any(_fingers_are_covered(cast, n, passage) for n in numbers)):
            edits += passage.text
        elif Subject.LOOKS in passage.subjects:
            raise NudesError(
                "over generated motion, one subroutine cannot both move the figure and change "
                "its colours, its face or the camera; call one for each",
                _SOURCE_NAME,
            )
        else:
            later |= {number: later.get(number, "") + passage.text for number in numbers}
    return Routes(edits, later)


def _moved_by(cast: Cast, passage: Passage, commanded: int) -> list[int]:
    numbers = range(len(cast.members))
    if passage.part is None:
        return [commanded]
    if passage.part == EVERY:
        return list(numbers)
    return [
        max(number for number in numbers if cast.layers.of_figure(number).start <= passage.part)
    ]


def _fingers_are_covered(cast: Cast, number: int, passage: Passage) -> bool:
    if Subject.FINGERS not in passage.subjects:
        return False
    rig = cast.rig(number)
    named = None if passage.part is None else passage.part - cast.layers.of_figure(number).start
    hands = [hand for hand in fingered_hands(rig) if named in (None, hand.part)]
    keyed = nla_stack.keyed_paths(layers_over(cast.members[number]))
    return any(finger_paths(rig, hand) & keyed for hand in hands)


def _body_is_covered(cast: Cast, number: int, passage: Passage) -> bool:
    if Subject.BODY not in passage.subjects:
        return False
    bones = cast.rig(number).bones().values()
    body = {bone_path(bone.name, name) for bone in bones for name in REST_VALUES}
    # A command lasts, so a cover would hide it even if that began later.
    return any(
        not nla_stack.adds(layer) or has_commands(layer.action) or _acts_in(layer, *passage.frames)
        for layer in layers_over(cast.members[number])
        if body & nla_stack.keyed_paths([layer])
    )


def _acts_in(change: nla_stack.Layer, first: float, last: float) -> bool:
    begins, ends = nla_stack.span_of(change)
    return last > begins and (first < ends or _stays(change))


def _stays(change: nla_stack.Layer) -> bool:
    """Whether it leaves any difference after its last frame."""
    for curve in nla_stack.curves_in(change.action):
        rest = REST_VALUES.get(curve.data_path.rpartition(".")[2])
        if rest and not np.allclose(keys_of(curve)[-1:, 1], rest[curve.array_index], atol=1e-5):
            return True
    return False
