"""The Output panel, and its sub-panels for watching and rendering the whole scene."""

from bpy.types import Context, UILayout

from ...blender.io.music import music_of
from ..context import scene_of
from ..operators.files.export import armature_to_notate, printable_score
from ..properties.render import render_settings
from ..selection import selected_objects
from ..widgets import draw_point_buttons
from .base import SidebarPanel


class NUDES_PT_output(SidebarPanel):
    bl_label = "Output"

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        if selected_objects(context) and armature_to_notate(context):
            row = layout.row(align=True)
            row.operator("nudes.notate", text="Write Score...")
            if printable_score(context):
                row.operator("nudes.print_score", text="Print...")


class NUDES_PT_view(SidebarPanel):
    bl_label = "View and Music"
    bl_parent_id = "NUDES_PT_output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        layout.label(text="View from (5 is the audience)")
        draw_point_buttons(layout, "nudes.view_from", "HIDE_OFF")
        music = music_of(scene_of(context))
        layout.operator("nudes.set_music", text=music.name if music else "Music...", icon="SOUND")
        if music:
            layout.prop(music, "frame_start", text="Starts at Frame")
            layout.operator("nudes.find_tempo", text="Find Tempo...")
            row = layout.row(align=True)
            row.operator("nudes.mark_count_one")
            row.operator("nudes.tap_beats")
        layout.operator("nudes.add_click")


class NUDES_PT_render(SidebarPanel):
    bl_label = "Render"
    bl_parent_id = "NUDES_PT_output"
    bl_options = {"DEFAULT_CLOSED"}

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        settings = render_settings(context)
        layout.prop(settings, "filepath", text="")
        layout.row(align=True).prop(settings, "walls")
        column = layout.column()
        column.use_property_split = True
        column.use_property_decorate = False
        for name in ("style", "size", "follow", "floor", "stave", "floor_track", "numbers"):
            column.prop(settings, name)
        column.prop(settings, "frames")
        column.prop(settings, "together")
        column.prop(settings, "slow")
        for_films = column.column()
        for_films.enabled = not settings.makes_pictures()
        for name in ("hold", "click", "count_in"):
            for_films.prop(settings, name)
        column.prop(settings, "jobs")
        layout.operator("nudes.render", icon="RENDER_ANIMATION")
