"""The operators in `bpy.ops.nudes` and `bpy.ops.import_scene`. Each wraps a call to the API.

To add one, derive it from a class in `base`, and list it in its module's `CLASSES`.
"""

from . import collisions, music, view
from .character import body, face_cues, face_presets, figure_presets, retarget
from .commands import hand_shape, joint_bends, typed_line, whole_figure
from .files import export, import_formats, render, source
from .motion import blend, fall, floor_track, grasp, handles, key_layer, reach, walk
from .scores import (
    ballet_steps,
    benesh_frames,
    benesh_travel,
    laban_symbols,
    new_score,
    pose_library,
)

_MODULES = (
    *(import_formats, source, export, render),
    *(new_score, benesh_frames, benesh_travel, laban_symbols, ballet_steps, pose_library),
    *(joint_bends, whole_figure, hand_shape, typed_line),
    *(walk, reach, grasp, fall, blend, handles, key_layer, floor_track),
    *(figure_presets, body, face_cues, face_presets, retarget),
    *(collisions, music, view),
)
CLASSES: tuple[type, ...] = tuple(each for module in _MODULES for each in module.CLASSES)
