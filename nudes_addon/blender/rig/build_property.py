"""A figure's build, from lean (-1) to heavy (1), as a custom property of its armature.

Until the property is keyed, the build is baked into the skin's vertices. Once it is keyed, the skin
is made at a build of 0, and drivers that read the property add the rest.
"""

from typing import Any, cast

from bpy.types import DriverTarget, FCurve, ShapeKey, bpy_struct

from ..typed import Animatable, required
from .rig import Rig

BUILD_KEY = "build"
BUILD_PATH = f'["{BUILD_KEY}"]'
BUILD_SHAPE = "Build"  # the name of the shape key that a keyed build drives


def build_of(rig: Rig) -> float:
    """Return the build that the user gave the rig, or else its figure's own."""
    return float(rig.armature.get(BUILD_KEY, rig.rest.figure.build))


def is_keyed(rig: Rig) -> bool:
    return bool(rig.setting("build_keyed", False))


def baked_build(rig: Rig) -> float:
    """Return the build that the vertices of the rig's meshes have."""
    return 0.0 if is_keyed(rig) else build_of(rig)


def store_build(rig: Rig, build: float, frame: float | None) -> None:
    """Set the build, and key it if a frame is given.

    The keys are on the armature's data and not its object, so that they outlast any one dance.
    """
    rig.armature[BUILD_KEY] = float(build)
    # The stubs say that this method returns nothing.
    ui_data = cast("Any", rig.armature).id_properties_ui(BUILD_KEY)
    ui_data.update(min=-1.0, max=1.0, description="From lean (-1) to heavy (1)")
    if frame is not None:
        rig.armature.keyframe_insert(BUILD_PATH, frame=frame)
        rig.store(build_keyed=True)
    rig.armature.update_tag()


def drive_by_build(
    rig: Rig, owner: bpy_struct, path: str, index: int, middle: float, gain: float
) -> None:
    """Drive one value as `middle + gain * build`, if the build is keyed.

    The driver has no expression, so it needs neither Python nor the add-on.
    """
    if not is_keyed(rig):
        return
    curve = cast("FCurve", owner.driver_add(path, index))
    driver = required(curve.driver)
    driver.type = "AVERAGE"
    target = driver.variables.new().targets[0]
    target.id_type = "ARMATURE"
    target.id = rig.armature
    target.data_path = BUILD_PATH
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    curve.keyframe_points.clear()
    for build in (-1, 1):
        keyframe = curve.keyframe_points.insert(build, middle + gain * build)
        keyframe.interpolation = "LINEAR"


def drive_shape_by_build(rig: Rig, key: ShapeKey) -> None:
    """Make the shape key that holds the heaviest build take the build as its value."""
    key.slider_min = -1.0
    key.value = build_of(rig)
    drive_by_build(rig, key, "value", index=-1, middle=0.0, gain=1.0)


def build_targets(curve: FCurve) -> list[DriverTarget]:
    """Return the targets through which a driver's F-curve reads a figure's build."""
    variables = required(curve.driver).variables
    targets = (target for variable in variables for target in variable.targets)
    return [target for target in targets if target.data_path == BUILD_PATH]


def follow_own_build(rig: Rig, owner: Animatable | None) -> None:
    """Point the owner's build drivers at this rig, as a duplicate's may read the original."""
    if not (owner and owner.animation_data):
        return
    for curve in owner.animation_data.drivers:
        for target in build_targets(curve):
            target.id = rig.armature
