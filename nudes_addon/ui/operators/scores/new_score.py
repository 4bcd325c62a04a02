"""Operators that begin a score."""

from bpy.types import Context

from ....api.scene.import_file import import_text
from ....notation import laban_edit as laban
from ....notation.ballet.edit import NEW_EXERCISE
from ....notation.benesh.edit import editor as benesh
from ...context import scene_of
from ...selection import selected_figure, selected_own_character
from ..base import NudesOperator


def _begin_score(context: Context, text: str, file_name: str) -> None:
    scene = scene_of(context)
    onto = selected_own_character(context) or selected_figure(context)
    import_text(text, file_name, onto=onto, skin="SMOOTH", location=scene.cursor.location[:])
    scene.frame_set(1)


class NUDES_OT_new_score(NudesOperator):
    """Begin a Benesh score, on the selected figure or on a new one"""

    bl_idname = "nudes.new_score"
    bl_label = "New Score"

    def run(self, context: Context) -> None:
        _begin_score(context, benesh.NEW_SCORE, "score.ben")


class NUDES_OT_new_laban_score(NudesOperator):
    """Begin a Laban score, on the selected figure or on a new one"""

    bl_idname = "nudes.new_laban_score"
    bl_label = "New Laban Score"

    def run(self, context: Context) -> None:
        _begin_score(context, laban.NEW_SCORE, "score.laban")


class NUDES_OT_new_exercise(NudesOperator):
    """Begin a ballet exercise in words, on the selected figure or on a new one"""

    bl_idname = "nudes.new_exercise"
    bl_label = "New Ballet Exercise"

    def run(self, context: Context) -> None:
        _begin_score(context, NEW_EXERCISE, "exercise.ballet")


CLASSES = (NUDES_OT_new_score, NUDES_OT_new_laban_score, NUDES_OT_new_exercise)
