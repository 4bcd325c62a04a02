"""Reads the layers that play over a source, in terms that need neither Blender nor its bones.

Each is taken from what Blender plays with it and without it, so its settings do not matter.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
import numpy as np

from ...body.proportions import Proportions
from ...geometry.arrays import Floats, transposed
from ...geometry.rotations import continuous, to_quaternion
from ...motion.company import unnumbered
from ...motion.key_reduction import thin
from ...motion.nla_layers import UNCHANGED, Keys, Layer, merged
from ...motion.tracks import Track
from ...notation.nudes.dancer_names import Renaming
from .. import compat, stored
from ..animation import nla_stack
from ..animation.combine_keys import keyed_tracks, keyed_values, sampled_frames
from ..animation.fcurves import keys_of
from ..animation.key_updates import ALL, KnownKeys, digest_of, hand_edited, rekey
from ..animation.pose_curves import reaches
from ..animation.written_keys import Rewrite
from ..hands.finger_changes import FINGER_LENGTH
from ..rig.rig import FINGER_KEY, Rig
from ..sources.source import Source, actions_of, digest, holders
from .later_commands import commands_in, has_commands
from .update import present_layers, rigs_of

_TOLERANCE = 0.05  # units that a surface may stray for each channel


def layers_to_save(member: Source, renamed: Renaming) -> list[Layer]:
    """From the bottom up, beginning with any keys that were edited by hand in the source's own."""
    (rig,), others = rigs_of([member]), nla_stack.layers_with(member.armature, member.action)
    found = [_hand_keys(member, rig, others)]
    for height, layer in enumerate(others):
        name = layer.action.name.removeprefix(f"{rig.object.name} ")
        if has_commands(layer.action) and _is_plain(layer) and not _is_hand_keyed(layer.action):
            lines = renamed(commands_in(layer.action))[0]
            found.append(Layer(name, False, nla_stack.span_of(layer), commands=lines))
        else:
            found.append(_sampled(member, rig, name, others[height:]))
    return [layer for layer in found if layer.channels or layer.commands.strip()]


def own_proportions(member: Source) -> Proportions:
    """Those that the user has given a script's own figure."""
    return rigs_of([member])[0].proportions() if member.state.owned else Proportions()


def layers_digest(company: list[Source]) -> str:
    """It changes with anything that would be saved of them, and is empty if nothing would."""
    facts: list[object] = [each for each in map(own_proportions, company) if each != Proportions()]
    facts += [
        (commands_in(action) if has_commands(action) else digest_of(nla_stack.curves_in(action)))
        for member in company
        for action in (
            each.action for each in nla_stack.layers_with(member.armature, member.action)
        )
    ]
    return digest(repr(facts)) if facts else ""


def has_own_work(member: Source) -> bool:
    """Whether any of what would be saved is the user's own keys, and was not generated."""
    (rig,), made = rigs_of([member]), actions_of(member.armature)
    actions = [each.action for each in nla_stack.layers_with(member.armature, member.action)]
    return bool(_hand_edited_parts(member, rig)) or any(
        _is_hand_keyed(action) if has_commands(action) else action not in made for action in actions
    )


def _is_hand_keyed(commands: Any) -> bool:
    return bool(Rewrite.of(commands, ()).edited)


def _hand_edited_parts(member: Source, rig: Rig) -> list[int]:
    return hand_edited(rig, member.action, range(len(rig.rest.figure.parts)))


def _is_plain(layer: nla_stack.Layer) -> bool:
    """Whether it plays in full, at its keys' own frames, and then holds."""
    if not nla_stack.is_strip(layer):
        return bool(layer.action_influence == 1 and layer.action_extrapolation != "NOTHING")
    is_faded = layer.blend_in or layer.blend_out or layer.use_animated_influence
    is_in_place = np.allclose(nla_stack.span_of(layer), layer.action.frame_range, atol=0.01)
    return bool(is_in_place and not is_faded and layer.extrapolation != "NOTHING")


def _sampled(member: Source, rig: Rig, name: str, hidden: list[nla_stack.Layer]) -> Layer:
    """The lowest of the `hidden` layers."""
    layer, origin = hidden[0], np.array(member.role.origin)
    is_made = stored.is_ours(layer.action) and _is_plain(layer)
    is_cover = is_made and not nla_stack.adds(layer)
    holds_back = layer.extrapolation if nla_stack.is_strip(layer) else layer.action_extrapolation
    first, last = nla_stack.span_of(layer) if is_made else _whole_span(rig)
    if is_cover and holds_back == "HOLD":
        first = _whole_span(rig)[0]
    frames = _frames_for(layer.action, first, last)
    values = keyed_values(rig.object, frames, hidden[1:])
    after, saved = keyed_tracks(rig, frames, values, origin), Layer(name, is_cover, (first, last))
    if is_cover:
        _add_cover(saved, rig, after, stored.load(layer.action)["touches"])
        return saved
    beneath = keyed_values(rig.object, frames, hidden)
    _add_change(saved, rig, keyed_tracks(rig, frames, beneath, origin), after)
    for bone in (each for each in rig.armature.bones if FINGER_KEY in each):
        key = bone.name, "rotation_euler"
        _add(saved, "fingers", bone[FINGER_KEY], frames, values[key] - beneath[key], FINGER_LENGTH)
    return saved


def _hand_keys(member: Source, rig: Rig, others: list[nla_stack.Layer]) -> Layer:
    """As a change to what the source and its edits give."""
    saved = Layer("keys by hand", False, _whole_span(rig))
    if parts := _hand_edited_parts(member, rig):
        frames, origin = _frames_for(member.action, *saved.span), np.array(member.role.origin)
        with _as_written(member, rig, parts, others) as copy:
            before = keyed_tracks(rig, frames, keyed_values(copy, frames), origin)
        after = keyed_tracks(rig, frames, keyed_values(rig.object, frames, others), origin)
        _add_change(saved, rig, before, after)
    return saved


@contextmanager
def _as_written(
    member: Source, rig: Rig, parts: list[int], hidden: list[nla_stack.Layer]
) -> Iterator[Any]:
    """A passing copy of the armature, on which these parts have the keys that an import gives."""
    layers, role, action = present_layers(member), member.role, member.action.copy()
    tracks, rows = layers.tracks[layers.of_figure(role.member)], dict.fromkeys(parts, ALL)
    try:
        rekey(
            rig,
            action,
            np.array(role.origin),
            tracks,
            rows,
            layers.recipe.written_keys,
            KnownKeys(),
        )
        with nla_stack.without(rig.object, hidden) as copy:
            for holder in (each for each in holders(copy) if each.action == member.action):
                compat.swap_action(holder, action)
            nla_stack.fit_strips(copy, action)
            yield copy
    finally:
        bpy.data.actions.remove(action)


def _whole_span(rig: Rig) -> tuple[float, float]:
    """With a frame to spare, for a layer that stops at the end."""
    spans = [nla_stack.span_of(layer) for layer in nla_stack.layers_of(rig.object)] or [(1, 1)]
    return float(np.min(spans)), float(np.max(spans)) + 1


def _frames_for(action: Any, first: float, last: float) -> Floats:
    keyed = [keys_of(curve)[:, 0] for curve in nla_stack.curves_in(action)]
    keys = np.concatenate([[first, last], *keyed]).clip(first, last).round(4)
    return merged(keys, sampled_frames(first, last).clip(max=last))


def _add_cover(layer: Layer, rig: Rig, tracks: list[Track], touches: list[dict[str, Any]]) -> None:
    names, root = unnumbered(rig.rest.figure).parts, rig.rest.root
    frames, reach = tracks[root].frames, reaches(rig, tracks, by_sample=False)
    _add(layer, "arms", names[root], frames, tracks[root].arms - rig.rest.heads()[root], 1)
    for part, name in enumerate(names):
        _add(layer, "turns", name, frames, to_quaternion(tracks[part].turns), 2 * reach[part][0])
    alone = dict(zip(rig.rest.figure.parts, names, strict=True))
    layer.supports = [
        (alone[each["part"]], each["first"], each["last"])
        for each in touches
        if each["part"] in alone and each["other"] is None
    ]


def _add_change(layer: Layer, rig: Rig, before: list[Track], after: list[Track]) -> None:
    names, reach = unnumbered(rig.rest.figure).parts, reaches(rig, after, by_sample=False)
    for part, (name, old, new) in enumerate(zip(names, before, after, strict=True)):
        turns = to_quaternion(transposed(old.turns) @ new.turns)
        growth = np.divide(new.sizes, old.sizes, out=np.ones(new.sizes.shape), where=old.sizes != 0)
        _add(layer, "turns", name, new.frames, turns, 2 * reach[part][0])
        _add(layer, "arms", name, new.frames, new.arms - old.arms, 1)
        _add(layer, "grips", name, new.frames, new.grips - old.grips, 1)
        _add(layer, "sizes", name, new.frames, growth, np.abs(old.sizes).max() + 1e-9)


def _add(
    layer: Layer, kind: str, name: str, frames: Floats, values: Floats, leverage: float
) -> None:
    """With the fewest keys. A surface moves `leverage` units for each one of a value."""
    is_turn, tolerance = kind == "turns", min(_TOLERANCE / leverage, _TOLERANCE)
    change = (np.abs(values) if is_turn else values) - UNCHANGED[kind]
    if layer.is_cover or np.abs(change).max() > tolerance:
        values = continuous(values) if is_turn else values
        kept = thin(frames, values[None], tolerance, on_sphere=is_turn)[0][0]
        layer.channels[kind, name] = Keys(frames[kept], values[kept])
