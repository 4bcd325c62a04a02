"""Operators that begin a score."""

from typing import Any

from ..api.scene.import_file import import_text
from ..notation import staff_edit as laban
from ..notation.benesh.edit import editor as benesh
from .base import NudesOperator, selected_figure


class NewScore(NudesOperator):
    text = file_name = ""

    def run(self, context: Any) -> None:
        onto, place = selected_figure(context), context.scene.cursor.location
        import_text(self.text, self.file_name, onto=onto, skin="SMOOTH", location=place)
        context.scene.frame_set(1)


class NUDES_OT_new_score(NewScore):
    """Begin a Benesh score, on the selected figure or on a new one"""

    bl_idname, bl_label = "nudes.new_score", "New Score"
    text, file_name = benesh.NEW_SCORE, "score.ben"


class NUDES_OT_new_laban_score(NewScore):
    """Begin a Laban score, on the selected figure or on a new one"""

    bl_idname, bl_label = "nudes.new_laban_score", "New Laban Score"
    text, file_name = laban.NEW_SCORE, "score.laban"


CLASSES = (NUDES_OT_new_score, NUDES_OT_new_laban_score)
