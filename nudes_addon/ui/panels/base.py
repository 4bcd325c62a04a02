"""The class that every panel of the sidebar derives from."""

from bpy.types import Context, Panel, UILayout

from ...problems import NudesError
from ..context import layout_of
from ..widgets import draw_paragraph


class SidebarPanel(Panel):
    """A panel in the NUDES tab. A figure whose data cannot be read gives a message in it."""

    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "NUDES"

    @classmethod
    def applies(cls, context: Context) -> bool:
        """Tells whether it shows for the selection. A sub-panel also needs its parent to show."""
        return True

    def draw_contents(self, layout: UILayout, context: Context) -> None:
        """Draws what lies over its sub-panels."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        try:
            return cls.applies(context)
        except NudesError:
            return False  # the Character panel tells why

    def draw(self, context: Context) -> None:
        layout = layout_of(self)
        try:
            self.draw_contents(layout, context)
        except NudesError as error:
            draw_paragraph(layout, context, str(error))
