"""Operators that ask before they replace what a person made by hand.

The API raises HandEditedError unless it is passed `overwrite=True`. These classes turn that error
into a question, and run again with `overwrite` set if the answer is yes.
"""

from pathlib import Path

from bpy.props import BoolProperty, StringProperty
from bpy.types import Context, Event, Operator, bpy_prop_collection

from ...problems import HandEditedError, NudesError
from ..context import Status, operator_named, window_manager_of
from .base import FigureOperator, NudesOperator


class RekeyOperator(FigureOperator):
    """Changes the selected figure as soon as it is clicked, unless it has to ask."""

    overwrite: BoolProperty(
        name="Replace Hand Edits",
        description="Replace keys, meshes or materials that were edited by hand, if in the way",
        options={"SKIP_SAVE", "HIDDEN"},
    )

    def invoke(self, context: Context, event: Event) -> Status:
        try:
            self.run(context)
        except HandEditedError as error:
            self.overwrite = True
            return _confirm(self, context, event, _as_sentence(error.message))
        except NudesError as error:
            return self.refuse(error)
        return {"FINISHED"}


class FileOperator(NudesOperator):
    """Has a file chosen first, and so learns only as it executes whether it has to ask."""

    overwrite: BoolProperty(
        name="Replace",
        description="Replace a file, keys, meshes or materials even if they were changed by hand",
        options={"SKIP_SAVE", "SKIP_PRESET", "HIDDEN"},
    )
    question: StringProperty(
        description="What to ask before they are replaced",
        options={"SKIP_SAVE", "SKIP_PRESET", "HIDDEN"},
    )

    def choose_file(self, context: Context) -> Status:
        """Opens the dialog or the browser in which the user chooses the file."""
        return self.open_dialog(context)

    def invoke(self, context: Context, event: Event) -> Status:
        if self.question:
            return _confirm(self, context, event, self.question)
        return self.choose_file(context)

    def execute(self, context: Context) -> Status:
        try:
            self.run(context)
        except HandEditedError as error:
            if self.overwrite or not self.options.is_invoke:
                return self.refuse(error)
            self._ask(error)
            return {"CANCELLED"}
        except NudesError as error:
            return self.refuse(error)
        return {"FINISHED"}

    def _ask(self, error: HandEditedError) -> None:
        """Invokes the operator anew, since only one that is being invoked can ask."""
        if error.source:
            question = f"{Path(error.source).name}: {error.message}."
        else:
            question = _as_sentence(error.message)
        names = self.properties.keys()
        arguments = {name: _as_argument(getattr(self, name)) for name in names}
        arguments |= {"overwrite": True, "question": question}
        operator_named(type(self).bl_idname)("INVOKE_DEFAULT", **arguments)


def _confirm(operator: Operator, context: Context, event: Event, question: str) -> Status:
    return window_manager_of(context).invoke_confirm(
        operator, event, message=question, confirm_text="Replace", icon="WARNING"
    )


def _as_sentence(message: str) -> str:
    return f"{message[0].upper()}{message[1:]}."


def _as_argument(value: object) -> object:
    """Returns a property's value as `bpy.ops` takes it, which for files is as dictionaries."""
    if isinstance(value, bpy_prop_collection):
        return [{"name": each.name} for each in value]
    return value
