"""Lays the layers that Save wrote on a source's figures again."""

import numpy as np

from ...geometry.arrays import Floats
from ...motion.motion import Motion
from ...motion.nla_layers import Layer, laid
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...motion.tracks import stacked, tracks_of
from ...notation.sources.saved_layers import SavedLayers, dealt, supports_of
from ...problems import Notice
from ..animation import nla_stack
from ..animation.combine_keys import change_curves, track_changes
from ..animation.generated_layers import lay, lay_cover
from ..figures.alterations import change_features, change_proportions
from ..hands.finger_changes import saved_finger_curves
from ..rig.rig import Rig
from ..sources.source import Source, actions_of, digest, remember_actions
from .later_commands import add_unperformed, redo_commands
from .layer_export import layers_digest
from .rig_changes import allow_for, check_allowing
from .update import in_order_of_source, present_layers, renaming, rigs_of, update


def restore_layers(source: Source, saved: SavedLayers, overwrite: bool) -> list[Notice]:
    """They go over whatever the figures now play."""
    members = in_order_of_source(source)
    if source.state.owned:
        _restore_proportions(members, saved, overwrite)
    present = present_layers(source)
    rigs, renamed = rigs_of(members), renaming(saved.dancers, present, present)
    dealings, notices = dealt(saved, [rig.rest for rig in rigs], renamed)
    for member, rig, layers in zip(members, rigs, dealings, strict=True):
        for layer in layers:
            if layer.commands:
                add_unperformed(rig, layer.commands)
            elif layer.is_cover:
                _restore_cover(rig, layer, np.array(member.role.origin))
            else:
                _restore_change(rig, layer, overwrite)
    notices += redo_commands(source.company(), present, overwrite)
    file = saved.text and digest(saved.text)
    source.note_disk(layers_file=file, layers=layers_digest(source.company()))
    return notices


def set_aside_layers(source: Source) -> None:
    """Takes the company's layers out of their stacks. The actions stay in the file."""
    for member in source.company():
        armature = member.armature
        actions = [layer.action for layer in nla_stack.layers_with(armature, member.action)]
        remember_actions(armature, [each for each in actions_of(armature) if each not in actions])
        for action in actions:
            action.use_fake_user = True
            nla_stack.remove_layers(armature, action)


def _restore_proportions(members: list[Source], saved: SavedLayers, overwrite: bool) -> None:
    rigs, state = rigs_of(members), members[0].state
    for rig, own in zip(rigs, saved.stacks_for([rig.rest for rig in rigs]), strict=True):
        proportions = own.proportions.of_parts(rig.rest.figure.parts)
        if proportions != rig.proportions():
            change_proportions(rig, proportions)
            update(members[0], state.recipe, state.edits, overwrite)


def _restore_cover(rig: Rig, layer: Layer, origin: Floats) -> None:
    rest, frames = rig.rest, layer.frames()
    poses = stacked(laid(rest, tracks_of(Motion.of_rest(rest), rest.tree), layer), frames)
    posture = Posture.of_local(rest, poses.arms[rest.root] - origin, poses.turns.swapaxes(0, 1))
    supports = supports_of(layer, rest, range(len(rest.figure.parts)))
    lay_cover(rig, layer.name, Clip(frames, posture), supports)


def _restore_change(rig: Rig, layer: Layer, overwrite: bool) -> None:
    still = Motion.of_rest(rig.rest).held(layer.frames())
    before = tracks_of(still, rig.rest.tree)
    after = laid(rig.rest, before, layer)
    changed = {part: track for part, track in enumerate(after) if track is not before[part]}
    check_allowing(rig, changed, overwrite)
    allow_for(rig, changed)
    fingers = {name: keys for (kind, name), keys in layer.channels.items() if kind == "fingers"}
    if fingers and not (rig.setting("hands") or rig.rest.roles.missing):
        change_features(rig, overwrite, hands=True)
    curves = saved_finger_curves(rig, fingers)
    for part, change in track_changes(rig, before, after, np.zeros(3)):
        curves += change_curves(after[part].frames, change)
    lay(rig, layer.name, still, curves, is_change=True)
