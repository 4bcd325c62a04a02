"""Operators that put a dance on its music."""

from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, FloatProperty, IntProperty
from bpy.types import Context, Event

from ...api.inputs.music import USUAL_HINT, find_tempo, tempo_words
from ...api.scene.counting import add_click, set_beats
from ...blender.io.music import file_of, music_of, set_music, start_of
from ...blender.scenes import frame_rate
from ...blender.typed import required
from ...problems import NudesError
from ..context import Status, scene_of, window_manager_of
from ..properties.common import file_property
from ..selection import selected_figure, selected_source
from .base import FigureOperator, NudesOperator

_TAPPING_KEYS = ("SPACE", "T", "LEFTMOUSE")
_FINISHING_KEYS = ("RET", "NUMPAD_ENTER")


class NUDES_OT_set_music(NudesOperator):
    """Play a sound file under the animation"""

    bl_idname = "nudes.set_music"
    bl_label = "Set Music"

    filepath: file_property("The sound file")
    filter_sound: BoolProperty(description="Show sound files", default=True, options={"HIDDEN"})
    filter_folder: BoolProperty(description="Show folders", default=True, options={"HIDDEN"})
    frame_start: IntProperty(name="Start Frame", description="Where the music begins", default=1)

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_file_browser(context)

    def run(self, context: Context) -> None:
        path = Path(bpy.path.abspath(self.filepath))
        set_music(scene_of(context), path, self.frame_start)


class MusicOperator(NudesOperator):
    """Acts on the scene's music and the selected figure's score."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a figure that dances a score, and give the scene its music")
        return bool(music_of(scene_of(context)) and selected_source(context))

    def music(self, context: Context) -> "bpy.types.SoundStrip":
        return required(music_of(scene_of(context)))


class NUDES_OT_find_tempo(MusicOperator):
    """Tell the music's tempo"""

    bl_idname = "nudes.find_tempo"
    bl_label = "Find Tempo"
    bl_options = {"REGISTER"}

    about: FloatProperty(
        name="About",
        description="Roughly the beats in a minute",
        default=USUAL_HINT,
        min=20,
        max=400,
    )

    def invoke(self, context: Context, event: Event) -> Status:
        return self.open_dialog(context)

    def run(self, context: Context) -> None:
        found = find_tempo(file_of(self.music(context)), self.about)
        self.report({"INFO"}, f"The music has {tempo_words(found)}")


class NUDES_OT_mark_count_one(MusicOperator):
    """Make the moment of the music that is at this frame count 1 of the score"""

    bl_idname = "nudes.mark_count_one"
    bl_label = "Count 1 Is Here"

    def run(self, context: Context) -> None:
        frames = scene_of(context).frame_current_final - start_of(self.music(context))
        self.report_notices(set_beats(required(selected_figure(context)), [frames / frame_rate()]))


class NUDES_OT_tap_beats(MusicOperator):
    """Play the music, and tap Space on count 1. Go on tapping if it does not keep strict time"""

    bl_idname = "nudes.tap_beats"
    bl_label = "Tap the Beats"

    def invoke(self, context: Context, event: Event) -> Status:
        if not find_spec("aud"):  # Debian's Blender has none.
            cure = "use Count 1 Is Here, or type a `taps` line"
            return self.refuse(NudesError(f"this build of Blender cannot play for tapping; {cure}"))
        audio: Any = import_module("aud")
        try:
            self._playing = audio.Device().play(audio.Sound(str(file_of(self.music(context)))))
        except audio.error:
            return self.refuse(NudesError("the music cannot be played"))
        self._taps: list[float] = []
        self._prompt(context)
        window_manager_of(context).modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: Event) -> Status:
        if event.value != "PRESS" or event.is_repeat:
            return {"RUNNING_MODAL"}
        if event.type in _TAPPING_KEYS and self._playing.status:
            self._taps.append(self._playing.position)
            self._prompt(context)
        elif event.type in (*_FINISHING_KEYS, "ESC"):
            self.cancel(context)
            return {"CANCELLED"} if event.type == "ESC" else self.execute(context)
        return {"RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        self._playing.stop()
        required(context.workspace).status_text_set(None)

    def run(self, context: Context) -> None:
        taps = getattr(self, "_taps", [])
        self.report_notices(set_beats(required(selected_figure(context)), taps))

    def _prompt(self, context: Context) -> None:
        count = len(self._taps)
        words = (
            f"{count} tapped. Tap each beat, or press Enter." if count else "Tap Space on count 1."
        )
        required(context.workspace).status_text_set(f"{words} Esc gives up.")


class NUDES_OT_add_click(FigureOperator):
    """Sound each beat of the selected figure's score, in place of any earlier click"""

    bl_idname = "nudes.add_click"
    bl_label = "Add Click"

    count_in: IntProperty(name="Count-In", description="Beats before the first", min=0, max=32)

    def run(self, context: Context) -> None:
        add_click(required(selected_figure(context)), self.count_in)


CLASSES = (
    NUDES_OT_set_music,
    NUDES_OT_find_tempo,
    NUDES_OT_mark_count_one,
    NUDES_OT_tap_beats,
    NUDES_OT_add_click,
)
