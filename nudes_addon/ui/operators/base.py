"""The classes that every operator derives from."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from bpy.types import Context, Operator, UILayout

from ...problems import Notice, NudesError
from ..context import Status, layout_of, window_manager_of
from ..selection import selected_figure

_MOST_NOTICES = 50  # that one operator reports, so that the Info editor stays readable


class NudesOperator(Operator):
    """One undo step. A subclass implements `run`, and any NudesError becomes a report."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Context) -> None:
        raise NotImplementedError

    def execute(self, context: Context) -> Status:
        try:
            self.run(context)
        except NudesError as error:
            return self.refuse(error)
        return {"FINISHED"}

    def refuse(self, error: NudesError) -> Status:
        self.report({"ERROR"}, str(error))
        return {"CANCELLED"}

    def open_dialog(self, context: Context) -> Status:
        """Asks for the properties, and executes the operator when they are confirmed."""
        return window_manager_of(context).invoke_props_dialog(self)

    def open_file_browser(self, context: Context) -> Status:
        window_manager_of(context).fileselect_add(self)
        return {"RUNNING_MODAL"}

    def is_given(self, name: str) -> bool:
        """Tells whether the caller has set this property."""
        return bool(self.properties.is_property_set(name))

    def given(self, *names: str) -> dict[str, Any]:
        """Returns, by name, those of these properties that the caller has set."""
        return {name: getattr(self, name) for name in names if self.is_given(name)}

    def fill_in(self, **defaults: object) -> None:
        """Sets the properties that the caller left out, so that Adjust Last Operation has them."""
        for name, value in defaults.items():
            if not self.is_given(name):
                setattr(self, name, value)

    def draw_properties(self, *names: str) -> UILayout:
        """Draws these properties with their labels on the left, and returns the layout."""
        layout = layout_of(self)
        layout.use_property_split = True
        layout.use_property_decorate = False
        for name in names:
            layout.prop(self, name)
        return layout

    def report_notices(self, notices: Iterable[Notice]) -> None:
        warnings_first = sorted(notices, key=lambda notice: not notice.is_warning)
        for notice in warnings_first[:_MOST_NOTICES]:
            # Blender labels a warning itself.
            bare = replace(notice, source=Path(notice.source).name, is_warning=False)
            self.report({"WARNING" if notice.is_warning else "INFO"}, str(bare))
        left_out = len(warnings_first) - _MOST_NOTICES
        if left_out > 0:
            self.report({"INFO"}, f"{left_out} more; `nudes check` lists all")


class FigureOperator(NudesOperator):
    """Acts on the selected figure."""

    @classmethod
    def poll(cls, context: Context) -> bool:
        cls.poll_message_set("Select a NUDES figure: its armature or its skin")
        return selected_figure(context) is not None
