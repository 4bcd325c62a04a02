"""What scripts call. Every other module is internal. Blender loads only when a call needs it."""

from ..motion.collisions.events import Collision
from ..motion.motion import Motion
from ..problems import HandEditedError, Notice, NudesError
from .colliding import collisions, find_collisions, fix_collisions
from .commands import command
from .describing import describe
from .editing import reload
from .faces import clear_face, emote, gaze, say, set_blinking
from .figures import (
    add_figure,
    centre_of_mass,
    save_figure,
    set_build,
    set_features,
    set_proportions,
    set_segment,
    set_skin,
)
from .grasping import grasp, release
from .importing import import_file
from .inputs import read_motion
from .moving import add_floor_track, add_handles, bake_handles, blend, fall, reach, walk
from .outputs import convert
from .rendering import render
from .retargeting import retarget
from .saving import save_source
from .transcribing import notate

__all__ = [
    "Collision",
    "HandEditedError",
    "Motion",
    "Notice",
    "NudesError",
    "add_figure",
    "add_floor_track",
    "add_handles",
    "bake_handles",
    "blend",
    "centre_of_mass",
    "clear_face",
    "collisions",
    "command",
    "convert",
    "describe",
    "emote",
    "fall",
    "find_collisions",
    "fix_collisions",
    "gaze",
    "grasp",
    "import_file",
    "notate",
    "reach",
    "read_motion",
    "release",
    "reload",
    "render",
    "retarget",
    "save_figure",
    "save_source",
    "say",
    "set_blinking",
    "set_build",
    "set_features",
    "set_proportions",
    "set_segment",
    "set_skin",
    "walk",
]
