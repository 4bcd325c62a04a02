"""The NUDES tab in the 3D view's sidebar."""

import math
import textwrap
from typing import Any

import bpy

from ..api.arguments import rig_of
from ..api.editors.benesh import dances_a_score
from ..api.editors.laban import dances_laban
from ..blender.io.music import music_of
from ..blender.rig import build_property
from ..blender.sources.source import TEXT_KEY, Source
from ..notation.nudes.senses import axis_of, sense_of
from ..problems import NudesError
from . import colliding
from .adding import NUDES_MT_add_figure
from .base import active_part, selected_figure
from .placing import draw_compass
from .rendering import draw_settings
from .texts import FOLLOW_KEY

_MOST_WARNINGS = 12


class _Panel(bpy.types.Panel):
    bl_space_type, bl_region_type, bl_category = "VIEW_3D", "UI", "NUDES"

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        raise NotImplementedError

    def draw(self, context: Any) -> None:
        try:
            self.fill(self.layout, context, selected_figure(context))
        except NudesError as error:
            _draw_wrapped(self.layout, context, str(error))


def _draw_wrapped(layout: Any, context: Any, text: str) -> None:
    letters = context.region.width / (7.2 * (context.preferences.system.ui_scale or 1)) - 5
    column = layout.column(align=True)
    column.scale_y = 0.8
    for line in textwrap.wrap(text, max(int(letters), 12), max_lines=5):
        column.label(text=line, translate=False)


def _source(context: Any) -> Source | None:
    figure = selected_figure(context)
    return Source.of(figure) if figure else None


def _buttons(layout: Any, *buttons: tuple[str, str]) -> None:
    row = layout.row(align=True)
    for name, text in buttons:
        row.operator(f"nudes.{name}", text=text)


def _compass(layout: Any, operator: str, icon: str) -> None:
    def button(grid: Any, point: str) -> None:
        grid.operator(operator, text=point).point = point

    draw_compass(layout, button, icon)


class NUDES_PT_figure(_Panel):
    bl_label = "Figure"

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        layout.menu(NUDES_MT_add_figure.__name__, text="Add", icon="ADD")
        _buttons(layout, ("new_score", "New Benesh"), ("new_laban_score", "New Laban"))
        if not figure:
            _draw_wrapped(
                layout,
                context,
                "Add a figure, select one, or drop a script or a score on the view.",
            )
            return
        rig = rig_of(figure)
        height = rig.rest.stature() * rig.scale * figure.matrix_world.median_scale
        facts = f"{figure.name}: {height:.2f} m, {rig.rest.figure.masses().sum():.3g} kg"
        layout.label(text=facts, icon="OUTLINER_OB_ARMATURE", translate=False)
        layout.operator_menu_enum(
            "nudes.set_skin", "skin", text=f"Skin: {rig.setting('skin').title()}"
        )
        row = layout.row(align=True)
        row.enabled = not rig.rest.roles.missing
        for name in ("hands", "face"):
            is_on = bool(rig.setting(name))
            toggle = row.operator("nudes.set_features", text=name.title(), depress=is_on)
            setattr(toggle, name, not is_on)


class NUDES_PT_body(_Panel):
    bl_label, bl_parent_id, bl_options = "Body", "NUDES_PT_figure", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        column = layout.column(align=True)
        column.operator("nudes.set_proportions", text="Proportions...")
        column.operator("nudes.set_segment", text="Segment...")
        if figure and build_property.is_keyed(rig_of(figure)):
            column.prop(figure.data, build_property.BUILD_PATH, text="Build", slider=True)
        else:
            column.operator("nudes.set_build", text="Build...")
        layout.operator("nudes.centre_of_mass", icon="PIVOT_CURSOR")
        layout.operator("nudes.save_figure", text="Save as Preset...", icon="PRESET_NEW")


class NUDES_PT_stave(_Panel):
    bl_label = "Stave"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return dances_a_score(_source(context))

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(context.scene.nudes, "show_stave", text="")

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        settings, column = context.scene.nudes, layout.column(align=True)
        _buttons(column, ("add_frame", "Add Frame"), ("delete_frame", "Delete"))
        _buttons(
            column, ("copy_frame", "Copy"), ("paste_frame", "Paste"), ("mirror_frame", "Mirror")
        )
        column = layout.column(align=True)
        column.prop(settings, "sign", text="", icon="GREASEPENCIL")
        if settings.sign != "NONE":
            column.row(align=True).prop(settings, "depth", expand=True)
            column.prop(settings, "contact", toggle=True)
        row = layout.row(align=True)
        row.operator("nudes.write_pose")
        row.operator_menu_enum("nudes.set_facing", "point", text="Facing")


class NUDES_PT_staff(_Panel):
    bl_label = "Staff"

    @classmethod
    def poll(cls, context: Any) -> bool:
        return dances_laban(_source(context))

    def draw_header(self, context: Any) -> None:
        layout: Any = self.layout
        layout.prop(context.scene.nudes, "show_stave", text="")

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        settings = context.scene.nudes
        layout.prop(settings, "symbol", text="")
        if settings.symbol.startswith("TURN"):
            layout.prop(settings, "degrees")
        elif settings.symbol not in ("NONE", "JUMP"):
            layout.row().prop(settings, "level", expand=True)
        _draw_wrapped(
            layout,
            context,
            "Click a column to add. Drag a symbol to move it, or its top to stretch it. "
            "Ctrl-click deletes.",
        )
        layout.operator("nudes.print_score", text="Print...")


class NUDES_PT_travel(_Panel):
    bl_label, bl_parent_id, bl_options = "Travel and Phrasing", "NUDES_PT_stave", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        column = layout.column(align=True)
        _buttons(column, ("set_move", "Step, Jump..."), ("set_turn", "Turn..."))
        _buttons(column, ("set_travel", "Travel..."), ("set_location", "Location..."))
        _buttons(column, ("set_movement_line", "Line..."), ("set_legato", "Legato..."))
        _buttons(column, ("set_repeat", "Repeat..."), ("add_dancer", "Add Dancer..."))


class NUDES_PT_commands(_Panel):
    bl_label = "Commands"

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        settings, row = context.scene.nudes, layout.row(align=True)
        row.prop(settings, "length")
        row.prop(settings, "distribution", text="")
        name, row = active_part(figure) if figure else "", layout.row()
        if figure and figure.mode == "POSE":
            row.label(text=name or "Click a bone", icon="BONE_DATA", translate=not name)
        else:
            row.operator("nudes.pick_bones", text=name or "Pick a Bone", icon="BONE_DATA")
        row.prop(settings, "show_axes", text="", icon="ORIENTATION_GIMBAL")
        at_joint = layout.column()
        at_joint.active, column = bool(name), at_joint.column(align=True)
        for action in ("flex", "abduct", "rotate"):
            self._draw_senses(column.row(align=True), figure, name, action)
        column = at_joint.column(align=True)
        _buttons(column, ("bendby", "Bend By"), ("bendto", "Bend To"))
        column.operator("nudes.bendto", text="Bend To This Pose").from_pose = True
        _buttons(column, ("touch", "Touch"), ("balance", "Balance"))
        row = layout.row(align=True)
        row.label(text="", icon="VIEW_PAN")
        for side in ("LEFT", "RIGHT", "BOTH"):
            row.operator_menu_enum("nudes.hand_shape", "shape", text=side.title()).side = side
        layout.prop(settings, "line", text="", icon="CONSOLE", placeholder="flex llarm lelbow 90")

    def _draw_senses(self, row: Any, figure: Any, name: str, action: str) -> None:
        """A button for each way that the joint can go."""
        rest = rig_of(figure).rest if name else None
        part = rest.figure.parts.index(name) if rest else 0
        if rest is None or (joint := rest.tree.joint[part]) < 0:
            row.operator(f"nudes.{action}")
            return
        row.label(text=action.title())
        for sign in (1, -1):
            word = sense_of(rest, part, joint, sign * axis_of(rest, action, part, joint))
            row.operator(f"nudes.{action}", text=word.title()).angle = sign * math.radians(30)


class NUDES_PT_whole(_Panel):
    bl_label, bl_parent_id, bl_options = "Whole Figure", "NUDES_PT_commands", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        layout.label(text="Face (5 is the audience)")
        _compass(layout, "nudes.face", "USER")
        column = layout.column(align=True)
        _buttons(column, ("spin", "Spin"), ("move", "Move"), ("ground", "Ground"))
        _buttons(column, ("grow", "Grow"), ("colour", "Colour"))


class NUDES_PT_motion(_Panel):
    bl_label, bl_options = "Motion", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        column = layout.column(align=True)
        _buttons(column, ("walk", "Walk..."), ("reach", "Reach..."))
        _buttons(column, ("grasp", "Grasp..."), ("release", "Let Go..."))
        _buttons(column, ("fall", "Fall..."), ("blend", "Blend..."))
        _buttons(
            layout,
            ("add_handles", "Handles"),
            ("bake_handles", "Bake"),
            ("remove_handles", "Remove"),
        )
        layout.operator("nudes.floor_track", icon="CURVE_PATH")


class NUDES_PT_collisions(_Panel):
    bl_label, bl_options = "Collisions", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        settings = context.scene.nudes_collisions
        _buttons(layout, ("find_collisions", "Find"), ("fix_collisions", "Fix"))
        if settings.events:
            layout.template_list(
                "NUDES_UL_collisions", "", settings, "events", settings, "index", rows=4
            )
        colliding.draw_settings(layout, settings)


class NUDES_PT_library(_Panel):
    bl_label, bl_options = "Poses and Phrases", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        layout.prop(context.scene.nudes, "pose", text="", icon="ARMATURE_DATA")
        row = layout.row(align=True)
        row.operator("nudes.recall_pose", text="Recall")
        row.operator("nudes.recall_pose", text="Mirrored").mirror = True
        row.operator("nudes.store_pose", text="Store...")


class NUDES_PT_source(_Panel):
    bl_label = "Source"

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        source, column = _source(context), layout.column(align=True)
        text = source.action.get(TEXT_KEY) if source else None
        row = column.row(align=True)
        row.operator("nudes.show_text", text=text.name if text else "Source", translate=False)
        row.operator("nudes.show_text", text="Edits").edits = True
        row = column.row(align=True)
        row.operator("nudes.reload")
        row.operator("nudes.follow", text="Follow", depress=bool(text and text.get(FOLLOW_KEY)))
        row.operator("nudes.save_source", text="Save...")


class NUDES_PT_warnings(_Panel):
    bl_label, bl_parent_id = "Warnings", "NUDES_PT_source"

    @classmethod
    def poll(cls, context: Any) -> bool:
        source = _source(context)
        try:
            return bool(source and source.notices)
        except NudesError:  # which the Figure panel tells
            return False

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        source = _source(context)
        notices = source.notices if source else []
        for number, notice in enumerate(notices[:_MOST_WARNINGS]):
            where = f"{'Edits, line' if notice.source.endswith('.edits') else 'Line'} {notice.line}"
            box, icon = layout.box(), "ERROR" if notice.is_warning else "INFO"
            box.operator(
                "nudes.show_text", text=where if notice.line else "Source", icon=icon
            ).notice = number
            _draw_wrapped(box, context, notice.message)
        if any("Allow Folder" in notice.message for notice in notices):
            layout.operator("nudes.allow_folder", text="Allow Folder...", icon="FILE_FOLDER")
        if len(notices) > _MOST_WARNINGS:
            layout.label(text=f"{len(notices) - _MOST_WARNINGS} more")


class NUDES_PT_studio(_Panel):
    bl_label, bl_options = "View and Music", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        layout.label(text="View from (5 is the audience)")
        _compass(layout, "nudes.view_from", "HIDE_OFF")
        layout.operator("nudes.set_tempo", text="Tempo...", icon="TIME")
        music = music_of(context.scene)
        layout.operator("nudes.set_music", text=music.name if music else "Music...", icon="SOUND")
        if music:
            layout.prop(music, "frame_start", text="Starts at Frame")


class NUDES_PT_render(_Panel):
    bl_label, bl_options = "Render", {"DEFAULT_CLOSED"}

    def fill(self, layout: Any, context: Any, figure: Any) -> None:
        draw_settings(layout, context.scene.nudes_render)


CLASSES = (
    *(
        NUDES_PT_figure,
        NUDES_PT_body,
        NUDES_PT_stave,
        NUDES_PT_staff,
        NUDES_PT_travel,
        NUDES_PT_commands,
        NUDES_PT_whole,
    ),
    *(
        NUDES_PT_motion,
        NUDES_PT_collisions,
        NUDES_PT_library,
        NUDES_PT_source,
        NUDES_PT_warnings,
        NUDES_PT_studio,
        NUDES_PT_render,
    ),
)
