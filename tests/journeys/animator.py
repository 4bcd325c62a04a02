"""An animator's first work, in a Blender with nothing installed: animator.py ZIP FOLDER."""

import os
import shutil
import sys
import traceback
from pathlib import Path

import bpy
import numpy as np

DONE = {"FINISHED"}
ARM = ("uarm.L", "larm.L"), ("DEF-upper_arm.L", "DEF-forearm.L")


def choose(*objects):
    for each in bpy.context.view_layer.objects:
        each.select_set(each in objects)
    bpy.context.view_layer.objects.active = objects[-1]


def direction(rig, names, frame):
    bpy.context.scene.frame_set(frame)
    start, end = (rig.matrix_world @ rig.pose.bones[name].head for name in names)
    return end - start


def install(built):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.extensions.package_install_files(
        filepath=built, repo="user_default", enable_on_install=True
    )
    assert "nudes_addon" not in sys.modules
    return Path(sys.modules["bl_ext.user_default.nudes_addon"].__path__[0], "presets/examples")


def drop(path):
    """Calls what Blender would, as it would."""
    handlers = bpy.types.FileHandler.__subclasses__()
    (handler,) = (h for h in handlers if path.suffix in h.bl_file_extensions.split(";"))
    group, name = handler.bl_import_operator.split(".")
    operator = getattr(getattr(bpy.ops, group), name)
    assert operator(directory=f"{path.parent}/", files=[{"name": path.name}]) == DONE
    return bpy.context.view_layer.objects.active


def rigify_character():
    """With a green ball on each deforming bone of its trunk and limbs."""
    bpy.ops.preferences.addon_enable(module="rigify")
    bpy.ops.object.armature_basic_human_metarig_add()
    bpy.ops.pose.rigify_generate()
    rig, green = bpy.data.objects["rig"], bpy.data.materials.new("green")
    green.diffuse_color = 0, 0.8, 0, 1
    for bone in (each for each in rig.data.bones if each.use_deform):
        bpy.ops.mesh.primitive_ico_sphere_add(radius=0.09, location=bone.head_local)
        ball = bpy.context.object
        ball.data.materials.append(green)
        ball.vertex_groups.new(name=bone.name).add(range(len(ball.data.vertices)), 1, "REPLACE")
        ball.modifiers.new("rig", "ARMATURE").object = rig
    return rig


def work(built, folder):
    nudes, examples = bpy.ops.nudes, install(built)
    scene = bpy.context.scene
    dancer = drop(Path(shutil.copy(examples / "port-de-bras.ben", folder / "Zoë's dance.ben")))
    assert nudes.set_skin(skin="SMOOTH") == DONE
    assert nudes.say(text="Hi") == DONE  # by the dictionary that came in the zip

    # The arm is sent into the body, which the fix must undo.
    assert nudes.command(line="quadratic 1 12 abduct luarm lshldr -50") == DONE
    assert nudes.command(line="quadratic 14 26 abduct luarm lshldr 50") == DONE
    events, through = scene.nudes_collisions.events, direction(dancer, ARM[0], 12)
    assert nudes.find_collisions() == DONE and events
    assert nudes.fix_collisions() == DONE and not events
    clear = direction(dancer, ARM[0], 12)
    assert np.degrees(clear.angle(through)) > 5

    rig = rigify_character()
    choose(dancer, rig)
    assert nudes.retarget(touches=False) == DONE
    assert nudes.find_collisions() == DONE and not events  # it stands just where the dancer does
    for frame in (12, 100, 200):
        theirs, own = (direction(*each, frame) for each in zip((dancer, rig), ARM, strict=True))
        assert np.degrees(own.angle(theirs)) < 2

    for each in (dancer, *dancer.children):
        each.hide_set(True)
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "dance.blend"))
    settings = scene.nudes_render
    settings.size, settings.frames = (96, 96), "10-200:95"
    for settings.filepath in ("//dance.mp4", "//frames/###.png"):
        assert nudes.render() == DONE
    assert bpy.data.movieclips.load(str(folder / "dance.mp4")).frame_duration == 3


try:
    work(sys.argv[-2], Path(sys.argv[-1]))
    status = 0
except Exception:
    traceback.print_exc()
    status = 1
sys.stderr.flush()
os._exit(status)  # once Rigify has generated a rig, the bpy module hangs on a normal exit
