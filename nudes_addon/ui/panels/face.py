"""The Face sub-panel of Character: emotion, speech and gaze, and the list of their cues."""

from typing import TYPE_CHECKING

from bpy.types import Context, UILayout

from ...blender.face.face_keys import Direction
from ...blender.face.whole_face import has_face
from ...blender.rig.rig import armature_of
from ..context import scene_of
from ..selection import is_human, polled_character, selected_character
from ..widgets import draw_buttons
from .base import SidebarPanel

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems

_MOST_CUES = 12  # that are listed: those nearest to the playhead
_MOST_LETTERS = 60  # of a cue's words
_ICONS: "dict[str, IconItems]" = {"emote": "HEART", "say": "SPEAKER", "gaze": "HIDE_OFF"}


class NUDES_PT_face(SidebarPanel):
    bl_label = "Face"
    bl_parent_id = "NUDES_PT_character"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def applies(cls, context: Context) -> bool:
        character = selected_character(context)
        if character is None:
            return False
        # A human figure that has no face yet gets one with its first cue.
        figure = armature_of(character)
        return bool((figure and is_human(figure)) or has_face(character))

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        draw_buttons(layout, emote="Emote...", say="Say...", gaze="Gaze...")
        draw_buttons(layout, show_face_preset="Show Preset...", save_face_preset="Save Preset...")
        direction = Direction.of(polled_character(context))
        row = layout.row(align=True)
        blinks = direction.blinks
        row.operator("nudes.set_blinking", depress=blinks).automatic = not blinks
        row.operator("nudes.set_blinking", text="Update").automatic = blinks
        row.operator("nudes.clear_face", text="Clear")
        _draw_cues(layout, direction, scene_of(context).frame_current)


def _draw_cues(layout: UILayout, direction: Direction, frame: int) -> None:
    starts = [cue["first"] for cue in direction.cues]
    nearest_first = sorted(range(len(starts)), key=lambda number: abs(starts[number] - frame))
    column = layout.column(align=True)
    for number in sorted(nearest_first[:_MOST_CUES], key=lambda number: starts[number]):
        cue = direction.cues[number]
        label = f"{cue['first']:.0f}  {cue['word'][:_MOST_LETTERS]}"
        row = column.row()
        row.label(text=label, icon=_ICONS[cue["kind"]], translate=False)
        row.operator("nudes.clear_face", text="", icon="X", emboss=False).number = number
