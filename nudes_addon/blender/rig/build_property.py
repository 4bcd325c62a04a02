"""A figure's build: one property of its armature, which drives its skin once it is keyed."""

from typing import Any

from .rig import Rig

BUILD_KEY = "build"
BUILD_PATH = f'["{BUILD_KEY}"]'
BUILD_SHAPE = "Build"  # the shape key that a keyed build drives


def build_of(rig: Rig) -> float:
    """The one that the user gave it, or else its figure's."""
    return float(rig.armature.get(BUILD_KEY, rig.rest.figure.build))


def is_keyed(rig: Rig) -> bool:
    return bool(rig.setting("build_keyed", False))


def baked_build(rig: Rig) -> float:
    """The build that the vertices of its meshes have."""
    return 0.0 if is_keyed(rig) else build_of(rig)


def store_build(rig: Rig, build: float, frame: float | None) -> None:
    """Its keys are on the armature's data, so that they outlast any one dance."""
    rig.armature[BUILD_KEY] = float(build)
    settings = rig.armature.id_properties_ui(BUILD_KEY)
    settings.update(min=-1.0, max=1.0, description="From lean (-1) to heavy (1)")
    if frame is not None:
        rig.armature.keyframe_insert(BUILD_PATH, frame=frame)
        rig.store(build_keyed=True)
    rig.armature.update_tag()


def drive_by_build(rig: Rig, owner: Any, path: str, index: int, middle: float, gain: float) -> None:
    """With a plain driver, which needs neither Python nor the add-on."""
    if not is_keyed(rig):
        return
    curve = owner.driver_add(path, index)
    curve.driver.type = "AVERAGE"
    target = curve.driver.variables.new().targets[0]
    target.id_type, target.id, target.data_path = "ARMATURE", rig.armature, BUILD_PATH
    for modifier in list(curve.modifiers):
        curve.modifiers.remove(modifier)
    curve.keyframe_points.clear()
    for build in (-1, 1):
        curve.keyframe_points.insert(build, middle + gain * build).interpolation = "LINEAR"


def drive_shape_by_build(rig: Rig, key: Any) -> None:
    """For the shape key that holds the heaviest build."""
    key.slider_min, key.value = -1.0, build_of(rig)
    drive_by_build(rig, key, "value", -1, 0.0, 1.0)


def build_targets(curve: Any) -> list[Any]:
    """The targets by which a driver's curve reads a figure's build."""
    targets = (target for variable in curve.driver.variables for target in variable.targets)
    return [each for each in targets if each.data_path == BUILD_PATH]


def follow_own_build(rig: Rig, owner: Any) -> None:
    """For the skin of a duplicate, whose drivers may still read the figure that it copies."""
    for curve in owner.animation_data.drivers if owner and owner.animation_data else ():
        for target in build_targets(curve):
            target.id = rig.armature
