"""What all our operators share."""

from collections.abc import Iterable
from typing import Any

import bpy

from ..problems import Notice, NudesError

_MOST_NOTICES = 50


class NudesOperator(bpy.types.Operator):
    """One undo step, with our errors turned into reports."""

    bl_options = {"REGISTER", "UNDO"}

    def run(self, context: Any) -> None:
        raise NotImplementedError

    def execute(self, context: Any) -> set[Any]:
        try:
            self.run(context)
        except NudesError as error:
            self.report({"ERROR"}, str(error))
            return {"CANCELLED"}
        return {"FINISHED"}

    def report_notices(self, notices: Iterable[Notice]) -> None:
        notices = sorted(notices, key=lambda notice: not notice.is_warning)
        for notice in notices[:_MOST_NOTICES]:
            self.report({"WARNING" if notice.is_warning else "INFO"}, str(notice))
        if len(notices) > _MOST_NOTICES:
            self.report({"INFO"}, f"{len(notices) - _MOST_NOTICES} more; `nudes check` lists all")
