"""One gesture on a score, from the press of the button to its release, in any notation.

While a sign is held, the dancer may preview it. That is taken back before the gesture ends, so
the only lasting change is one call of an operator, and so one undo step.
"""

import math
from contextlib import suppress
from dataclasses import replace

from bpy.types import Context

from ...api.scene.reload import source_of
from ...blender.reload.update import present_layers, update
from ...drawing.marks import Point
from ...problems import NudesError
from ..context import operator_named, refresh_pose, scene_of
from ..properties.sidebar import sidebar_settings
from ..selection import polled_figure
from .interface import Box, Edit, HeldSign, ScoreView

_DEAD_ZONE = 4  # pixels that the pointer may slip in a click without dragging


class Drag:
    """A sign on its way. It keeps the view in which it began, so that the paper holds still."""

    def __init__(
        self, context: Context, view: ScoreView, sign: HeldSign, pixel: Point, removes: bool
    ) -> None:
        self.view = view
        self._sign = sign
        self._pressed_at = pixel
        self._removes = removes
        self._has_moved = False
        self._previewed: Edit | None = None
        source = source_of(polled_figure(context))
        self._original_text = source.text.as_string()
        # If the text has been typed in since it was danced, a preview could not be taken back.
        self._may_preview = self._original_text == source.state.recipe.text

    @classmethod
    def press(cls, context: Context, view: ScoreView, pixel: Point, removes: bool) -> "Drag | None":
        """Picks up a sign, or else moves the playhead to the pixel and returns None."""
        figure = polled_figure(context)
        point = view.from_pixel(pixel)
        if removes:
            sign = view.sign_at(figure, point)
        else:
            sign = view.pick_up(figure, point, sidebar_settings(context))
        frame = sign.frame if sign else view.frame_at(point)
        if frame is not None:
            scene_of(context).frame_set(round(frame))
        return cls(context, view, sign, pixel, removes) if sign else None

    def outline(self) -> Box:
        return self._sign.outline()

    def move_to(self, pixel: Point) -> None:
        if math.dist(pixel, self._pressed_at) > _DEAD_ZONE:
            self._has_moved = True
        if self._has_moved and not self._removes:
            self._sign.move_to(self.view.from_pixel(pixel))

    def preview(self, context: Context) -> None:
        """Has the figure dance the score with the sign where it now is."""
        placement = self._sign.placement()
        if self._may_preview and self._has_moved and placement != self._previewed:
            self._previewed = placement
            # Anything that stands in the way is told when the button comes up.
            with suppress(NudesError):
                _dance(context, self._sign.edited_text())

    def cancel(self, context: Context) -> None:
        if self._previewed:
            self._previewed = None
            with suppress(NudesError):
                _dance(context, self._original_text)

    def release(self, context: Context) -> None:
        """Makes the edit. If its operator refuses, `bpy.ops` raises a RuntimeError."""
        self.cancel(context)
        edit = self._sign.removal() if self._removes else self._sign.placement()
        if edit:
            # True asks for an undo step, which an operator that Python calls does not get.
            operator_named(edit.operator)("INVOKE_DEFAULT", True, **edit.properties)


def _dance(context: Context, text: str) -> None:
    """Gives the selected figure's score this text, and keys it again without an undo step."""
    source = source_of(polled_figure(context))
    recipe = replace(present_layers(source, True).recipe, text=text)
    update(source, recipe, source.edits.as_string(), False)
    refresh_pose(context)
