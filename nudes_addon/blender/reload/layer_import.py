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
from .. import compat
from ..animation import nla_stack
from ..animation.combine_keys import change_curves, track_changes
from ..animation.fcurves import Curve
from ..animation.generated_layers import lay, lay_cover
from ..animation.own_layer import add_own_layer
from ..animation.written_keys import Rewrite
from ..figures.alterations import change_features, change_proportions
from ..hands.finger_changes import saved_finger_curves
from ..rig.rig import Rig
from ..sources.source import Source, actions_of, digest, remember_actions
from .company import renaming, rigs_of
from .fix_layers import add_fix, record_fix
from .later_commands import add_unperformed, redo_commands
from .layer_export import layers_digest
from .rig_changes import allow_for, check_allowing
from .update import in_order_of_source, present_layers, update


def restore_layers(source: Source, saved: SavedLayers, overwrite: bool) -> list[Notice]:
    """Add the saved layers over whatever the company plays at present, and return the warnings."""
    members = in_order_of_source(source)
    if source.state.owned:
        _restore_proportions(members, saved, overwrite)
    present = present_layers(source)
    rigs = rigs_of(members)
    renamed = renaming(saved.dancers, present, present)
    stacks, notices = dealt(saved, [rig.rest for rig in rigs], renamed)
    for member, rig, layers in zip(members, rigs, stacks, strict=True):
        for layer in layers:
            if layer.commands:
                add_unperformed(rig, layer.commands)
            elif layer.is_cover:
                _restore_cover(rig, layer, np.array(member.role.origin))
            else:
                _restore_change(rig, layer, overwrite)

    company = source.company()
    notices += redo_commands(company, present, overwrite)
    if saved.has_fix:
        record_fix(company)
    file_digest = digest(saved.text) if saved.text else ""
    source.note_disk(layers_file=file_digest, layers=layers_digest(company))
    return notices


def set_aside_layers(source: Source) -> None:
    """Take the company's layers out of their NLA stacks. The actions stay in the .blend."""
    for member in source.company():
        armature = member.armature
        had_own_layer = nla_stack.own_action(armature) is not None
        layers = nla_stack.layers_with(armature, member.action)
        actions = [layer.action for layer in layers]
        remember_actions(armature, [each for each in actions_of(armature) if each not in actions])
        for action in actions:
            action.use_fake_user = True
            nla_stack.remove_layers(armature, action)
        if had_own_layer:
            add_own_layer(armature)


def _restore_proportions(members: list[Source], saved: SavedLayers, overwrite: bool) -> None:
    """Give a script's figures their saved proportions, and key the script again for those."""
    rigs = rigs_of(members)
    state = members[0].state
    stacks = saved.stacks_for([rig.rest for rig in rigs])
    for rig, stack in zip(rigs, stacks, strict=True):
        proportions = stack.proportions.of_parts(rig.rest.figure.parts)
        if proportions != rig.proportions():
            change_proportions(rig, proportions)
            update(members[0], state.recipe, state.edits, overwrite)


def _restore_cover(rig: Rig, layer: Layer, origin: Floats) -> None:
    """Key a cover. `origin` is where the rig's object stands, in the source's space."""
    rest = rig.rest
    frames = layer.frames()
    at_rest = tracks_of(Motion.of_rest(rest), rest.tree)
    poses = stacked(laid(rest, at_rest, layer), frames)
    root_positions = poses.arms[rest.root] - origin
    posture = Posture.of_local(rest, root_positions, poses.turns.swapaxes(0, 1))
    supports = supports_of(layer, rest, range(len(rest.figure.parts)))
    lay_cover(rig, layer.name, Clip(frames, posture), supports)


def _restore_change(rig: Rig, layer: Layer, overwrite: bool) -> None:
    """Key a change. Its differences are the same over any pose, so the rest pose is used."""
    still = Motion.of_rest(rig.rest).held(layer.frames())
    before = tracks_of(still, rig.rest.tree)
    after = laid(rig.rest, before, layer)
    changed = {part: track for part, track in enumerate(after) if track is not before[part]}
    check_allowing(rig, changed, overwrite)
    allow_for(rig, changed)

    curves = _finger_curves(rig, layer, overwrite)
    for part, change in track_changes(rig, before, after, np.zeros(3)):
        curves += change_curves(after[part].frames, change)
    if layer.is_fix:
        action = compat.new_action(rig.object, f"{rig.object.name} {layer.name}")
        Rewrite.of(action, curves).carry_out(rig.object, action)
        add_fix(rig.object, action)
    else:
        lay(rig, layer.name, still, curves, is_change=True)


def _finger_curves(rig: Rig, layer: Layer, overwrite: bool) -> list[Curve]:
    """Return the curves of the layer's fingers. A human figure that has no fingers gets them."""
    fingers = {name: keys for (kind, name), keys in layer.channels.items() if kind == "fingers"}
    is_human = not rig.rest.roles.missing
    if fingers and is_human and not rig.setting("hands"):
        change_features(rig, overwrite, hands=True)
    return saved_finger_curves(rig, fingers)
