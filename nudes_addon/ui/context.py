"""Typed access to Blender's context, and to its operators by name.

The stubs say that any member of the context may be None. Blender sets these wherever it calls us.
"""

from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias, cast

import bpy
from bpy.types import (
    Area,
    Context,
    Header,
    Menu,
    Operator,
    Panel,
    Region,
    RegionView3D,
    Scene,
    SpaceView3D,
    UILayout,
    ViewLayer,
    WindowManager,
)

from ..blender.typed import required

# What an operator's execute, invoke and modal return.
Status: TypeAlias = set[
    Literal["RUNNING_MODAL", "CANCELLED", "FINISHED", "PASS_THROUGH", "INTERFACE"]
]


class OperatorFunction(Protocol):
    """A member of `bpy.ops`. The stubs know only Blender's own."""

    poll: Callable[[], bool]

    def __call__(self, *how: str | bool, **properties: object) -> Status: ...


def scene_of(context: Context) -> Scene:
    return required(context.scene)


def view_layer_of(context: Context) -> ViewLayer:
    return required(context.view_layer)


def window_manager_of(context: Context) -> WindowManager:
    return required(context.window_manager)


def area_of(context: Context) -> Area:
    return required(context.area)


def region_of(context: Context) -> Region:
    return required(context.region)


def view_of(context: Context) -> RegionView3D:
    """Returns the point of view of the 3D region that is being drawn."""
    return required(context.region_data)


def layout_of(owner: Operator | Panel | Menu | Header) -> UILayout:
    return required(owner.layout)


def shows_overlays(context: Context) -> bool:
    """Tells whether the present 3D view has its overlays turned on."""
    return bool(cast(SpaceView3D, context.space_data).overlay.show_overlays)


def ui_scale(context: Context) -> float:
    """Returns how many pixels Blender draws for one. Without a window it reports 0."""
    return required(context.preferences).system.ui_scale or 1


def redraw_screen(context: Context) -> None:
    if context.screen:
        for area in context.screen.areas:
            area.tag_redraw()


def refresh_pose(context: Context) -> None:
    """Evaluates the animation again at the present frame, after its keys have changed."""
    scene = scene_of(context)
    scene.frame_set(scene.frame_current)


def operator_named(idname: str) -> OperatorFunction:
    """Returns `bpy.ops.nudes.flex` for "nudes.flex"."""
    family, name = idname.split(".")
    return cast(OperatorFunction, getattr(getattr(bpy.ops, family), name))


def reported_message(error: RuntimeError) -> str:
    """Returns what an operator reported, from the error that `bpy.ops` raises for it."""
    return str(error).removeprefix("Error: ").strip()
