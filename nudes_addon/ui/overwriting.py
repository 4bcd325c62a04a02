"""Asks before an operator that takes a file replaces what a person wrote or made."""

from pathlib import Path
from typing import Any

import bpy
from bpy.props import BoolProperty, StringProperty

from ..problems import HandEditedError, NudesError
from .base import NudesOperator


class Overwriting(NudesOperator):
    """Its `run` passes `overwrite` on. The file is known only after a browser or a dialog."""

    overwrite: BoolProperty(
        name="Replace",
        description="Replace a file, keys, meshes or materials even if they were changed by hand",
        options={"SKIP_SAVE", "SKIP_PRESET", "HIDDEN"},
    )
    question: StringProperty(
        description="What to ask before they are replaced",
        options={"SKIP_SAVE", "SKIP_PRESET", "HIDDEN"},
    )

    def begin(self, context: Any) -> Any:
        """Opens what the user chooses the file in."""
        return context.window_manager.invoke_props_dialog(self)

    def invoke(self, context: Any, event: Any) -> Any:
        if not self.question:
            return self.begin(context)
        return context.window_manager.invoke_confirm(
            self, event, message=self.question, confirm_text="Replace", icon="WARNING"
        )

    def execute(self, context: Any) -> set[Any]:
        try:
            self.run(context)
        except NudesError as error:
            if isinstance(error, HandEditedError) and self.options.is_invoke and not self.overwrite:
                self._ask(_question_for(error))
            else:
                self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def _ask(self, question: str) -> None:
        """Only an operator that is being invoked can ask, so this one is invoked again."""
        properties: Any = self.properties
        chosen = {name: _as_argument(getattr(self, name)) for name in properties.keys()}  # noqa: SIM118
        family, name = type(self).bl_idname.split(".")
        again = getattr(getattr(bpy.ops, family), name)
        again("INVOKE_DEFAULT", **chosen | {"overwrite": True, "question": question})


def _question_for(error: HandEditedError) -> str:
    if error.source:
        return f"{Path(error.source).name}: {error.message}."
    return f"{error.message[0].upper()}{error.message[1:]}."


def _as_argument(value: Any) -> Any:
    """An operator is given a list of files as dictionaries."""
    if isinstance(value, bpy.types.bpy_prop_collection):
        return [{"name": each.name} for each in value]
    return value
