"""Keys a figure's fingers and face by the cues that its actions hold."""

from typing import Any

from ..face.face_keys import key_face
from ..hands.finger_keys import key_fingers
from ..rig.rig import Rig


def key_cues(rig: Rig, action: Any) -> None:
    """After the action's cues have been stored, or the figure has got hands or a face."""
    if rig.setting("hands"):
        key_fingers(rig, action)
    if rig.setting("face"):
        key_face(rig)
