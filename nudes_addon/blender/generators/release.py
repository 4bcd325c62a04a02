"""Has a figure let go of what it holds."""

import numpy as np

from ...body.fingers import RELAXED, hands_of
from ...body.hand_shapes import shaped
from ...problems import NudesError
from .. import compat
from ..editing.sources import actions_of, remember_actions
from ..hands import carrying
from ..hands.bones import pose_of
from ..hands.keying import finger_curves
from ..keys import write_curves
from ..rig import Rig
from ..scenes import at_frame, frame_rate
from .playing import Generated, push_down
from .preparing import dancer_of, first_frame

_OPENING = 0.25  # seconds


def release(rig: Rig, side: str | None, frame: float | None) -> Generated:
    """Opens the hands that hold something, or the one on that side."""
    first, lasting = first_frame(rig, frame), max(round(_OPENING * frame_rate()), 1)
    dancer_of(rig, "let go")
    hands = [hand for hand in hands_of(rig.rest) if side in (None, hand.side)]
    held = [each for each, own in carrying.carried_by(rig, first).items() if side in (None, *own)]
    with at_frame(first):
        poses = {hand: pose_of(rig, hand) for hand in hands}
    closed = {hand: pose for hand, pose in poses.items() if np.abs(pose - RELAXED).max() > 1}
    if not (held or closed):
        raise NudesError(f"{rig.object.name!r} holds nothing in frame {first:g}")
    for each in held:
        carrying.put_down(each, first)
    earlier = actions_of(rig.object)
    push_down(rig.object)
    action = compat.assign_new_action(rig.object, f"{rig.object.name} release")
    rig.object.animation_data.action_extrapolation = "HOLD_FORWARD"
    for hand, pose in closed.items():
        keys = [
            (first, pose),
            (first + lasting, shaped("spread", 0.6)),
            (first + 3 * lasting, RELAXED),
        ]
        write_curves(action, finger_curves(rig, hand, keys))
    remember_actions(rig.object, [*earlier, action])
    return Generated(action, (first, first + 3 * lasting))
