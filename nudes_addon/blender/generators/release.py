"""Has a figure let go of what it holds."""

import numpy as np

from ...body.fingers import RELAXED, Hand, hands_of
from ...body.hand_shapes import shaped
from ...motion.cues import Cue
from ...motion.poses.blend import Clip
from ...motion.poses.posture import Posture
from ...problems import NudesError
from .. import stored
from ..animation.generated_layers import Generated, lay_change
from ..hands import held_objects
from ..hands.finger_changes import FingerMove, finger_changes
from ..rig.finger_bones import pose_of
from ..rig.rig import Rig
from ..scenes import at_frame, frame_rate
from ..sources.source import Source
from .setup import dancer_of, first_frame

_OPENING = 0.25  # seconds


def release(rig: Rig, side: str | None, frame: float | None) -> Generated:
    """Opens the hands that hold something, or the one on that side."""
    first, lasting = first_frame(rig, frame), max(round(_OPENING * frame_rate()), 1)
    dancer_of(rig, "let go")
    hands = [hand for hand in hands_of(rig.rest) if side in (None, hand.side)]
    held = [
        each for each, own in held_objects.carried_by(rig, first).items() if side in (None, *own)
    ]
    with at_frame(first):
        poses = {hand: pose_of(rig, hand) for hand in hands}
    closed = [hand for hand, pose in poses.items() if np.abs(pose - RELAXED).max() > 1]
    if not (held or closed):
        raise NudesError(f"{rig.object.name!r} holds nothing in frame {first:g}")
    for each in held:
        held_objects.put_down(each, first)
    opened, last = first + lasting, first + 3 * lasting
    opening = [FingerMove(first, opened, shaped("spread", 0.6)), FingerMove(opened, last, RELAXED)]
    fingers = [
        curve
        for hand in closed
        for curve in finger_changes(rig, hand, opening + _later_shapes(rig, hand, last))
    ]
    body = Posture.at_rest(rig.rest).only([0, 0])  # It changes nothing but the fingers.
    return lay_change(rig, "release", body, Clip(np.array([first, last]), body), fingers)


def _later_shapes(rig: Rig, hand: Hand, frame: float) -> list[FingerMove]:
    """Those that the source gives the hand after this frame, which a grasp would have hidden."""
    source = Source.of(rig.object)
    cues = [Cue(**each) for each in stored.load(source.action).get("cues", [])] if source else []
    return [
        FingerMove.of(cue)
        for cue in cues
        if cue.kind == "shape" and cue.part == rig.rest.figure.parts[hand.part]
        if cue.first >= frame
    ]
