"""Keys a figure's fingers and face by the cues that its actions hold."""

from bpy.types import Action

from .. import stored
from ..animation.body_controls import key_controls
from ..face.face_keys import key_face
from ..face.whole_face import shows_face
from ..hands.finger_keys import key_fingers
from ..rig.rig import Rig


def key_cues(rig: Rig, action: Action) -> None:
    """Key the cues. Call this when they change, and when the figure gets hands or a face."""
    if rig.is_character:
        key_controls(rig, action, stored.load(action)["frames"][0])
    if rig.setting("hands") or rig.is_character:
        key_fingers(rig, action)
    if shows_face(rig):
        key_face(rig)
