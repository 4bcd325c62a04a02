"""The command that runs any NUDES line."""

from bpy.props import StringProperty
from bpy.types import Context, UILayout

from ....blender.rig.rig import Rig
from ....problems import UsageError
from ...properties.sidebar import sidebar_settings
from .base import Command


class NUDES_OT_command(Command):
    """Run a typed NUDES line. Without a distribution and frames, it takes the panel's"""

    bl_idname = "nudes.command"
    bl_label = "NUDES Line"

    line: StringProperty(name="Line", description="As in a script", options={"SKIP_SAVE"})

    def actions(self, rig: Rig, context: Context) -> list[str]:
        self.line = self.line or sidebar_settings(context).line
        before_remark = self.line.partition("*")[0]
        if not before_remark.strip():
            raise UsageError("type a line, such as: flex llarm lelbow 90")
        return [self.line.strip()]

    def run(self, context: Context) -> None:
        super().run(context)
        sidebar_settings(context).line = ""

    def draw_options(self, layout: UILayout, rig: Rig) -> None:
        layout.prop(self, "line")


CLASSES = (NUDES_OT_command,)
