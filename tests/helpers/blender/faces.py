"""Characters with the shape keys and eye bones that other programs give them."""

import json

import bpy
import numpy as np

from helpers.blender.evaluated import go_to
from helpers.blender.skeletons import UNREAL, bare_skeleton
from nudes_addon.blender.context import editing
from nudes_addon.notation.recordings.gltf_file import read_gltf

_VISEMES = "sil PP FF TH DD kk CH SS nn RR aa E I O U"
OCULUS = [f"viseme_{each}" for each in _VISEMES.split()]
VROID = [f"Face.M_F00_Fcl_{each}" for each in ["MTH_A", "MTH_I", "MTH_U", "MTH_E", "MTH_O"]]
VROID += [f"Face.M_F00_Fcl_{each}" for each in ["ALL_Joy", "MTH_Joy", "EYE_Close", "EYE_Close_L"]]
VROID += ["Face.M_F00_Fcl_EYE_Close_R"]
EYES = np.array([(0.03, -0.07, 1.66), (-0.03, -0.07, 1.66)])
_PUPILS, _LID = EYES - (0, 0.012, 0), (0.03, -0.08, 1.68)


def character(keys=(), eyes=("eye_l", "eye_r"), names=UNREAL):
    """It faces -Y. Its mesh's vertices are the eyes' centres, their pupils, and a lid."""
    rig = bare_skeleton(names, 3)
    head = names[0].split()[-1]
    with editing([rig]):
        for name, centre, roll in zip(eyes, EYES, (0.7, -2), strict=False):
            bone = rig.data.edit_bones.new(name)
            bone.head, bone.tail = centre, np.add(centre, (0.01, roll / 100, 0.02))
            bone.roll, bone.parent = roll, rig.data.edit_bones[head]
    mesh = bpy.data.objects.new("head", bpy.data.meshes.new("head"))
    mesh.data.from_pydata([*EYES, *_PUPILS, _LID], [], [(0, 2, 4), (1, 3, 4)])
    bpy.context.scene.collection.objects.link(mesh)
    mesh.parent = mesh.modifiers.new("skin", "ARMATURE").object = rig
    for name, members in zip((head, *eyes), ([4], [0, 2], [1, 3]), strict=False):
        mesh.vertex_groups.new(name=name).add(members, 1, "REPLACE")
    for name in ("Basis", *keys) if keys else ():
        key = mesh.shape_key_add(name=name, from_mix=False)
        key.value = 0
        key.data[4].co.z -= 0.01 * (name != "Basis")
    return rig, mesh


def eye_points(mesh, frame):
    """The eyes' centres and their pupils in the world, as Blender deforms them."""
    go_to(frame)
    evaluated = mesh.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = [evaluated.matrix_world @ vertex.co for vertex in evaluated.data.vertices[:4]]
    return np.array(points).reshape(2, 2, 3)


def degrees_between(first, second):
    sine = np.linalg.norm(np.cross(first, second), axis=-1)
    return np.degrees(np.arctan2(sine, (first * np.array(second)).sum(axis=-1)))


def miss(mesh, frame, point):
    """The degrees by which the worse eye misses a point."""
    centres, pupils = eye_points(mesh, frame)
    return degrees_between(pupils - centres, point - centres).max()


_VRM_BONES = {"pelvis": "hips", "spine_01": "spine", "spine_02": "chest", "spine_03": "upperChest"}
_VRM_BONES |= {"neck_01": "neck", "head": "head"}
_LIMBS = "upperarm lowerarm hand thigh calf foot ball eye"
_VRM_LIMBS = "UpperArm LowerArm Hand UpperLeg LowerLeg Foot Toes Eye"
_VRM_BONES |= {
    f"{own}_{side[0]}": side + name
    for own, name in zip(_LIMBS.split(), _VRM_LIMBS.split(), strict=True)
    for side in ("left", "right")
}


def vrm_file(path, version):
    """Only its tables tell what its bones and morph targets are. Returns each bone's new name."""
    rig, mesh = character(["k0", "k1", "k2", "k3", "k4", "k5", "k6"])
    if version == 0:
        for owner in (rig, mesh):
            turned = np.diag([-1.0, -1, 1, 1]).tolist()
            owner.data.transform(turned, **({"shape_keys": True} if owner is mesh else {}))
    bpy.ops.export_scene.gltf(filepath=str(path.with_suffix(".glb")))
    bpy.data.batch_remove([rig, mesh])
    gltf = read_gltf(path.with_suffix(".glb"))
    nodes = gltf.json["nodes"]
    (skinned,) = (number for number, node in enumerate(nodes) if "mesh" in node)
    joints = {nodes[number]["name"]: number for number in gltf.json["skins"][0]["joints"]}
    bones = {name: joints[own] for own, name in _VRM_BONES.items()}
    for number in joints.values():
        nodes[number]["name"] = f"骨{number}"
    # The first vowel is two targets, of which one is at half its weight.
    binds = [[(0, 1), (6, 0.5)], *([(index, 1)] for index in range(1, 6))]
    if version == 0:
        (only,) = gltf.json["meshes"]
        only["primitives"][0]["extras"] = only.pop("extras")
        groups = [
            {
                "presetName": name,
                "binds": [{"mesh": 0, "index": n, "weight": 100 * w} for n, w in b],
            }
            for name, b in zip(["a", "i", "u", "e", "o", "joy"], binds, strict=True)
        ]
        tables = {
            "humanoid": {"humanBones": [{"bone": name, "node": n} for name, n in bones.items()]},
            "blendShapeMaster": {"blendShapeGroups": groups},
            "firstPerson": {"lookAtTypeName": "Bone", "lookAtVerticalUp": {"yRange": 10}},
        }
    else:
        presets = {
            name: {"morphTargetBinds": [{"node": skinned, "index": n, "weight": w} for n, w in b]}
            for name, b in zip(["aa", "ih", "ou", "ee", "oh", "happy"], binds, strict=True)
        }
        tables = {
            "humanoid": {"humanBones": {name: {"node": n} for name, n in bones.items()}},
            "expressions": {"preset": presets},
            "lookAt": {"type": "bone", "rangeMapVerticalUp": {"outputScale": 10}},
        }
    extension = "VRMC_vrm" if version else "VRM"
    gltf.json.update(extensions={extension: tables}, extensionsUsed=[extension])
    gltf.json["extensionsRequired"] = [extension]
    path.write_bytes(gltf.as_glb())
    return {own: f"骨{number}" for own, number in joints.items()}


def damage(path, old, new):
    """Replaces some of a file's JSON."""
    gltf = read_gltf(path)
    text = json.dumps(gltf.json)
    assert old in text
    path.write_bytes(gltf._replace(json=json.loads(text.replace(old, new))).as_glb())
