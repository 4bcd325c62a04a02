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
from ..hands.finger_changes import FingerMove, finger_changes, link_values
from ..rig.rig import Rig
from ..scenes import at_frame, frame_rate
from ..sources.source import Source
from ..typed import pose_bones
from .setup import dancer_of, first_frame

_OPENING_SECONDS = 0.25  # The fingers spread in this time, and relax in twice as long again.
_SPREAD = 0.6  # How far they open, as a share of the way from relaxed to fully spread.
_RELAXED_TOLERANCE = 1  # In degrees. A hand with every joint this near to relaxed is not closed.


def release(rig: Rig, side: str | None, frame: float | None) -> Generated:
    """Open both hands, or the one on side "l" or "r", and leave what they held where it is."""
    first = first_frame(rig, frame)
    dancer_of(rig, "let go")
    held = [
        obj
        for obj, holding_sides in held_objects.carried_by(rig, first).items()
        if side is None or side in holding_sides
    ]
    closed_hands = _closed_hands(rig, side, first)
    if not held and not closed_hands:
        raise NudesError(f"{rig.object.name!r} holds nothing in frame {first:g}")
    for obj in held:
        held_objects.put_down(obj, first)

    opening_frames = max(round(_OPENING_SECONDS * frame_rate()), 1)
    opened = first + opening_frames
    last = first + 3 * opening_frames
    opening = [
        FingerMove(first, opened, shaped("spread", _SPREAD)),
        FingerMove(opened, last, RELAXED),
    ]
    finger_curves = []
    for hand in closed_hands:
        finger_curves += finger_changes(rig, hand, opening + _later_shapes(rig, hand, last))
    # The body is the same before and after, so the layer changes only the fingers.
    body = Posture.at_rest(rig.rest).only([0, 0])
    return lay_change(rig, "release", body, Clip(np.array([first, last]), body), finger_curves)


def _closed_hands(rig: Rig, side: str | None, frame: float) -> list[Hand]:
    """Return the hands, on this side if one is given, whose fingers are not relaxed."""
    hands = [hand for hand in hands_of(rig.rest) if side in (None, hand.side)]
    with at_frame(frame):
        return [hand for hand in hands if _is_closed(rig, hand)]


def _is_closed(rig: Rig, hand: Hand) -> bool:
    bones = pose_bones(rig.object)
    return any(
        np.degrees(np.abs(np.array(getattr(bones[bone], name)) - relaxed)).max()
        > _RELAXED_TOLERANCE
        for (bone, name), relaxed in link_values(rig, hand, RELAXED).items()
    )


def _later_shapes(rig: Rig, hand: Hand, frame: float) -> list[FingerMove]:
    """Return the hand shapes that the source asks for from this frame, which a grasp has hidden."""
    source = Source.of(rig.object)
    if not source:
        return []
    hand_name = rig.rest.figure.parts[hand.part]
    cues = [Cue(**fields) for fields in stored.load(source.action).get("cues", [])]
    return [
        FingerMove.of(cue)
        for cue in cues
        if cue.kind == "shape" and cue.part == hand_name and cue.first >= frame
    ]
