"""What scripts call. Every other module is internal. Blender loads only when a call needs it."""

from ..analysis.collisions.events import Collision
from ..motion.motion import Motion
from ..problems import HandEditedError, Notice, NudesError
from .inputs.music import find_tempo
from .inputs.read import read_motion
from .outputs.compare import compare
from .outputs.convert import convert
from .outputs.describe import describe
from .outputs.export import export_figures
from .outputs.play import play
from .outputs.practice import export_page
from .outputs.render import render
from .outputs.scores import notate
from .scene.collisions import collisions, find_collisions, fix_collisions
from .scene.commands import command
from .scene.counting import add_click, set_beats
from .scene.faces import clear_face, emote, gaze, say, set_blinking
from .scene.figures import (
    add_figure,
    centre_of_mass,
    save_figure,
    set_build,
    set_features,
    set_proportions,
    set_segment,
    set_skin,
)
from .scene.generators import add_floor_track, add_handles, bake_handles, blend, fall, reach, walk
from .scene.grasp import grasp, release
from .scene.import_file import import_file
from .scene.own_keys import add_key_layer
from .scene.reload import reload
from .scene.retarget import retarget
from .scene.save import save_source

__all__ = [
    "Collision",
    "HandEditedError",
    "Motion",
    "Notice",
    "NudesError",
    "add_click",
    "add_figure",
    "add_floor_track",
    "add_handles",
    "add_key_layer",
    "bake_handles",
    "blend",
    "centre_of_mass",
    "clear_face",
    "collisions",
    "command",
    "compare",
    "convert",
    "describe",
    "emote",
    "export_figures",
    "export_page",
    "fall",
    "find_collisions",
    "find_tempo",
    "fix_collisions",
    "gaze",
    "grasp",
    "import_file",
    "notate",
    "play",
    "reach",
    "read_motion",
    "release",
    "reload",
    "render",
    "retarget",
    "save_figure",
    "save_source",
    "say",
    "set_beats",
    "set_blinking",
    "set_build",
    "set_features",
    "set_proportions",
    "set_segment",
    "set_skin",
    "walk",
]
