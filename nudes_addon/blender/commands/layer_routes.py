"""Sends each line of a command to the layer in which it will show.

That is the source's edits, unless the line moves bones that a higher layer has taken over. Then it
goes to the figure's later commands, which are keyed over that layer. A "member" is the index of a
figure in the cast.
"""

from typing import NamedTuple

import numpy as np

from ...notation.nudes.edit.passages import Passage, Subject, definitions, passages
from ...notation.nudes.model import EVERY
from ...problems import NudesError
from .. import stored
from ..animation import nla_stack
from ..animation.bone_space import REST_VALUES, bone_path
from ..animation.fcurves import keys_of
from ..hands.finger_changes import finger_paths
from ..reload.later_commands import Cast, has_commands
from ..rig.finger_bones import fingered_hands
from ..sources.source import Source

_SOURCE_NAME = "the command"  # what messages call it, in place of a file's name
_REST_TOLERANCE = 1e-5  # in a channel's own values, which are in single precision


class Routes(NamedTuple):
    """A command's lines, divided between the layers."""

    edits: str  # the lines for the source's edits
    later: dict[int, str]  # the lines for each member's later commands


def layers_over(source: Source) -> list[nla_stack.Layer]:
    """Return the layers that may hide the source's keys, or move the figure from their place.

    The user's additive layers and collision fixes are not among them, as they are meant to ride on
    whatever is beneath.
    """
    layers = nla_stack.layers_with(source.armature, source.action)
    return [layer for layer in layers if not _rides_on_top(layer) and _moves_bones(layer)]


def _rides_on_top(layer: nla_stack.Layer) -> bool:
    return not stored.is_ours(layer.action) and nla_stack.adds(layer)


def _moves_bones(layer: nla_stack.Layer) -> bool:
    return any(path.startswith("pose.bones") for path in nla_stack.keyed_paths([layer]))


def route(cast: Cast, commanded: int, lines: str) -> Routes:
    """Divide a command's lines. One that names no part moves the `commanded` member."""
    defined = definitions(cast.edits, cast.layers.recipe.edits_path, cast.figure)
    moves = [
        (passage, _members_moved(cast, passage, commanded))
        for passage in passages(lines, _SOURCE_NAME, cast.figure, defined)
    ]
    # One figure's lines stay together, as each may go on from where another leaves it.
    covered: set[int] = set()
    for passage, members in moves:
        if any(_body_is_covered(cast, member, passage) for member in members):
            covered.update(members)

    edits = ""
    later: dict[int, str] = {}
    for passage, members in moves:
        if not _is_hidden(cast, passage, members, covered):
            edits += passage.text
            continue
        if Subject.LOOKS in passage.subjects:
            raise NudesError(
                "over generated motion, one subroutine cannot both move the figure and change "
                "its colours, its face or the camera; call one for each",
                _SOURCE_NAME,
            )
        for member in members:
            later[member] = later.get(member, "") + passage.text
    return Routes(edits, later)


def _members_moved(cast: Cast, passage: Passage, commanded: int) -> list[int]:
    members = range(len(cast.members))
    if passage.part is None:
        return [commanded]
    if passage.part == EVERY:
        return list(members)
    # The parts of the whole cast are numbered one figure after another.
    begun = [member for member in members if cast.layers.of_figure(member).start <= passage.part]
    return [max(begun)]


def _is_hidden(cast: Cast, passage: Passage, members: list[int], covered: set[int]) -> bool:
    """Return whether a higher layer would hide the passage, were it put in the edits."""
    if Subject.BODY in passage.subjects and covered.intersection(members):
        return True
    return any(_fingers_are_covered(cast, member, passage) for member in members)


def _fingers_are_covered(cast: Cast, member: int, passage: Passage) -> bool:
    """Return whether the passage shapes a hand whose fingers a higher layer has keys for."""
    if Subject.FINGERS not in passage.subjects:
        return False
    rig = cast.rig(member)
    hands = fingered_hands(rig)
    if passage.part is not None:
        named_part = passage.part - cast.layers.of_figure(member).start
        hands = [hand for hand in hands if hand.part == named_part]
    keyed = nla_stack.keyed_paths(layers_over(cast.members[member]))
    return any(finger_paths(rig, hand) & keyed for hand in hands)


def _body_is_covered(cast: Cast, member: int, passage: Passage) -> bool:
    """Return whether the passage moves a body that a higher layer has taken over."""
    if Subject.BODY not in passage.subjects:
        return False
    bones = cast.rig(member).bones().values()
    body_paths = {bone_path(bone.name, name) for bone in bones for name in REST_VALUES}
    for layer in layers_over(cast.members[member]):
        if not body_paths & nla_stack.keyed_paths([layer]):
            continue
        # A command lasts, so a cover would hide it even if the cover began later.
        is_cover = not nla_stack.adds(layer)
        if is_cover or has_commands(layer.action) or _acts_between(layer, *passage.frames):
            return True
    return False


def _acts_between(change: nla_stack.Layer, first: float, last: float) -> bool:
    """Return whether an additive layer has any effect between these frames."""
    start, end = nla_stack.span_of(change)
    return last > start and (first < end or _leaves_difference(change))


def _leaves_difference(change: nla_stack.Layer) -> bool:
    """Return whether an additive layer still changes the pose after its last frame."""
    for curve in nla_stack.curves_in(change.action):
        _, _, property_name = curve.data_path.rpartition(".")
        rest = REST_VALUES.get(property_name)
        if not rest:
            continue
        last_value = keys_of(curve)[-1:, 1]
        if not np.allclose(last_value, rest[curve.array_index], atol=_REST_TOLERANCE):
            return True
    return False
