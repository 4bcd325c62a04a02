"""Reads the NLA layers that play over a source, in terms that need neither Blender nor its bones.

Each layer is found by comparing what Blender plays with it and without it, so its blend mode, its
influence and its timing do not matter.
"""

import bpy
import numpy as np

from ...body.proportions import Proportions
from ...motion.nla_layers import KEY_GAP, Layer
from ...notation.nudes.dancer_names import Renaming
from ...problems import Notice, listed
from .. import stored
from ..animation import nla_stack
from ..animation.bone_space import REST_VALUES, TURN, bone_path, pose_bone_path
from ..animation.fcurves import keys_of
from ..animation.key_updates import digest_of
from ..animation.written_keys import Rewrite
from ..rig.rig import DIGIT_KEY, TWIST_KEY, Rig
from ..sources.source import Source, actions_of, digest
from . import layer_sampling as sampling
from .company import member_rig
from .fix_layers import is_unedited_fix
from .later_commands import commands_in, has_commands
from .source_keys import has_hand_edits, source_difference

# A value this near to its rest value moves a limb by about a tenth of a millimetre at most.
_AT_REST = 1e-4


def layers_to_save(member: Source, renamed: Renaming) -> list[Layer]:
    """Return a member's layers from the bottom up. The first is any change to the source's keys."""
    rig = member_rig(member)
    stack = nla_stack.layers_with(member.armature, member.action)
    saved = [source_difference(member, rig, stack)]
    for height, layer in enumerate(stack):
        action = layer.action
        name = action.name.removeprefix(f"{rig.object.name} ")
        is_plain = sampling.is_plain(layer)
        is_generated = stored.is_ours(action) and is_plain
        if has_commands(action) and is_plain and not _is_hand_keyed(action):
            lines, _ = renamed(commands_in(action))
            saved.append(Layer(name, False, nla_stack.span_of(layer), commands=lines))
        elif is_generated and not nla_stack.adds(layer):
            saved.append(_sample_cover(member, rig, name, stack[height:]))
            saved.append(_sample_keys_in_cover(member, rig, name, stack[height:]))
        else:
            span = nla_stack.span_of(layer) if is_generated else sampling.whole_span(rig)
            change = Layer(name, False, span, is_fix=is_plain and is_unedited_fix(action))
            _sample_change(change, member, rig, stack[height:])
            saved.append(change)
    return [layer for layer in saved if layer.channels or layer.commands.strip()]


def own_proportions(member: Source) -> Proportions:
    """Return the proportions that the user has given a script's own figure."""
    return member_rig(member).proportions() if member.state.owned else Proportions()


def layers_digest(company: list[Source]) -> str:
    """Return a digest of the layers and the proportions that would be saved, or "" for none.

    An import's fix is left out, as it changes without the user's doing.
    """
    facts: list[object] = [each for each in map(own_proportions, company) if each != Proportions()]
    for member in company:
        for action in _layer_actions(member):
            if has_commands(action):
                facts.append(commands_in(action))
            elif not is_unedited_fix(action):
                facts.append(digest_of(nla_stack.curves_in(action)))
    return digest(repr(facts)) if facts else ""


def has_own_work(member: Source) -> bool:
    """Return whether any of what would be saved is the user's own keys, and was not generated."""
    if has_hand_edits(member, member_rig(member)):
        return True
    generated = actions_of(member.armature)
    return any(
        _is_hand_keyed(action) if has_commands(action) else action not in generated
        for action in _layer_actions(member)
    )


def unsaved_keys(member: Source) -> list[Notice]:
    """Warn of keyframes on the figure's bones for which a `.layers` file has no place."""
    rig = member_rig(member)
    unsaved = {}
    for bone in rig.bones().values():
        unsaved[bone_path(bone.name, "scale")] = f"the scale of {bone.name}"
        unsaved[bone_path(bone.name, "rotation_euler")] = f"the Euler angles of {bone.name}"
    for bone in sampling.finger_bones_of(rig):
        unsaved[bone_path(bone.name, "scale")] = f"the scale of {bone.name}"
        unsaved[bone_path(bone.name, "location")] = f"the location of {bone.name}"
        unsaved[bone_path(bone.name, TURN)] = f"the quaternion of {bone.name}"

    lost = {
        unsaved[fcurve.data_path]
        for action in (member.action, *_layer_actions(member))
        for fcurve in nla_stack.curves_in(action)
        if fcurve.data_path in unsaved and _leaves_rest(fcurve)
    }
    lost |= _keyed_character_bones(member, rig)
    if not lost:
        return []
    keys = f"the keys on {listed(sorted(lost), 'and')}"
    return [Notice(f"{keys} of {rig.object.name!r} are not saved, and stay only in the .blend")]


def _keyed_character_bones(member: Source, rig: Rig) -> set[str]:
    """Name a character's finger and twist bones that the user has keyed in a layer of theirs."""
    stack = nla_stack.layers_with(member.armature, member.action)
    paths = nla_stack.keyed_paths([layer for layer in stack if not stored.is_ours(layer.action)])
    keyed = {path.rpartition(".")[0] for path in paths}
    return {
        bone.name
        for bone in rig.armature.bones
        if (bone.get(DIGIT_KEY) or bone.get(TWIST_KEY)) and pose_bone_path(bone.name) in keyed
    }


def _leaves_rest(fcurve: bpy.types.FCurve) -> bool:
    property_name = fcurve.data_path.rpartition(".")[2]
    rest_value = REST_VALUES[property_name][fcurve.array_index]
    return not np.allclose(keys_of(fcurve)[:, 1], rest_value, atol=_AT_REST)


def _layer_actions(member: Source) -> list[bpy.types.Action]:
    stack = nla_stack.layers_with(member.armature, member.action)
    return [layer.action for layer in stack]


def _is_hand_keyed(action: bpy.types.Action) -> bool:
    """Return whether an action of later commands holds keys that the commands did not write."""
    return bool(Rewrite.of(action, ()).edited)


def _sample_change(saved: Layer, member: Source, rig: Rig, hidden: list[nla_stack.Layer]) -> None:
    """Fill `saved` with the difference that the lowest of the `hidden` layers makes."""
    frames = sampling.frames_for(hidden[0].action, *saved.span)
    before = sampling.sample(member, rig, rig.object, frames, hidden)
    after = sampling.sample(member, rig, rig.object, frames, hidden[1:])
    sampling.add_body_change(saved, rig, before.tracks, after.tracks)
    sampling.add_finger_change(saved, sampling.finger_bones_of(rig), before, after)


def _sample_cover(member: Source, rig: Rig, name: str, hidden: list[nla_stack.Layer]) -> Layer:
    """Return the pose that the lowest of the `hidden` layers, which is a cover, plays."""
    layer = hidden[0]
    action = layer.action
    first, last = nla_stack.span_of(layer)
    if sampling.extrapolation_of(layer) == "HOLD":  # Its first pose holds back to the start.
        first = sampling.whole_span(rig)[0]
    frames = sampling.frames_for(action, first, last)
    played = sampling.sample(member, rig, rig.object, frames, hidden[1:])
    saved = Layer(name, True, (first, last))
    sampling.add_cover(saved, rig, played.tracks, stored.load(action)["touches"])
    return saved


def _sample_keys_in_cover(
    member: Source, rig: Rig, name: str, hidden: list[nla_stack.Layer]
) -> Layer:
    """Return, as a change, whatever else is keyed in the action of a cover.

    A saved cover holds only the parts' rotations and the root's location. But a walk is the active
    action once it is made, so the user's keys on a finger or on another location land in it too.
    """
    first, last = sampling.whole_span(rig)
    saved = Layer(f"{name} keys by hand", False, (first, last))
    bones = rig.bones()
    covered_paths = {bone_path(bone.name, TURN) for bone in bones.values()}
    covered_paths.add(bone_path(bones[rig.rest.root].name, "location"))
    if nla_stack.keyed_paths(hidden[:1]) <= covered_paths:
        return saved

    frames = sampling.frames_for(hidden[0].action, first, last)
    # A cover begins in one step, so the change needs a key just before that.
    step = nla_stack.span_of(hidden[0])[0] - KEY_GAP
    frames = np.union1d(frames[np.abs(frames - step) > KEY_GAP / 2], [step])
    before = sampling.sample(member, rig, rig.object, frames, hidden)
    after = sampling.sample(member, rig, rig.object, frames, hidden[1:])
    pairs = zip(before.tracks, after.tracks, strict=True)
    covered = [old._replace(turns=new.turns) for old, new in pairs]
    root = rig.rest.root
    covered[root] = covered[root]._replace(arms=after.tracks[root].arms)
    sampling.add_body_change(saved, rig, covered, after.tracks)
    sampling.add_finger_change(saved, sampling.finger_bones_of(rig), before, after)
    return saved
