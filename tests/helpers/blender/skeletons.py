"""Plain skeletons, with the names that other programs give to bones."""

import math

import bpy
from mathutils import Vector

from nudes_addon.blender.context import editing
from nudes_addon.blender.rig.skeletons import bones_of

HELD_LIMBS = """laban 1
tempo 60
style plain
bar
1 step left place middle
1 left arm side middle
1 right arm forward middle
1 right leg forward low
4 left arm side middle
"""

# The hips, spine, neck and head; then, by side, the collar bone, arm, leg and toes.
UNREAL = (
    "pelvis spine_0# neck_01 head",
    "clavicle_? upperarm_? lowerarm_? hand_? thigh_? calf_? foot_? ball_?",
    "lr",
)
VRM = (
    "J_Bip_C_Hips J_Bip_C_Spine# J_Bip_C_Neck J_Bip_C_Head",
    "J_Bip_?_Shoulder J_Bip_?_UpperArm J_Bip_?_LowerArm J_Bip_?_Hand "
    "J_Bip_?_UpperLeg J_Bip_?_LowerLeg J_Bip_?_Foot J_Bip_?_ToeBase",
    "LR",
)
MAKEHUMAN = (
    "root spine0# neck01 head",
    "clavicle.? upperarm01.? lowerarm01.? wrist.? upperleg01.? lowerleg01.? foot.? toe1-1.?",
    "LR",
)
_ARM = [(0.03, 0, 1.42), (0.18, 0, 1.42), (0.42, 0.01, 1.3), (0.64, 0, 1.19), (0.72, 0, 1.15)]
_LEG = [(0.1, 0, 0.9), (0.1, -0.01, 0.5), (0.1, 0, 0.08), (0.1, -0.12, 0.02), (0.1, -0.18, 0.02)]


def bare_skeleton(names, spine_bones, legs=1.0):
    """`legs` is the share of their usual length that the legs have."""
    rig = bpy.data.objects.new("character", bpy.data.armatures.new("character"))
    bpy.context.scene.collection.objects.link(rig)

    def chain(parent, names, points):
        ankle, hip = _LEG[2][2], _LEG[0][2]
        points = [(x, y, z + (legs - 1) * (min(max(z, ankle), hip) - ankle)) for x, y, z in points]
        for name, head, tail in zip(names, points, points[1:], strict=False):
            bone = rig.data.edit_bones.new(name)
            bone.head, bone.tail, bone.parent, parent = head, tail, parent, bone
        return parent

    hips, spine, *head = names[0].split()
    heights = [1.05 + 0.42 * n / spine_bones for n in range(spine_bones + 1)]
    with editing([rig]):
        pelvis = chain(None, [hips], [(0, 0, 0.95), (0, 0, 1.05)])
        spine = [spine.replace("#", str(n + 1)) for n in range(spine_bones)]
        top = chain(pelvis, spine, [(0, 0, z) for z in heights])
        chain(top, head, [(0, 0, 1.47), (0, 0, 1.57), (0, 0, 1.75)])
        for side, sign in zip(names[2], (1, -1), strict=True):
            own = names[1].replace("?", side).split()
            chain(top, own[:4], [(sign * x, y, z) for x, y, z in _ARM])
            chain(pelvis, own[4:], [(sign * x, y, z) for x, y, z in _LEG])
    return rig


def degrees_from_held_limbs(rig):
    """How far the worst limb is from the way that `HELD_LIMBS` writes, while they are held."""
    bpy.context.scene.frame_set(50)
    bones = bones_of(rig)
    written = {
        ("luarm", "llarm", "lhand"): (1, 0, 0),
        ("ruarm", "rlarm", "rhand"): (0, -1, 0),
        ("rthigh", "rleg", "rfoot"): (0, -1, -1),
    }
    angles = []
    for limb, way in written.items():
        joints = [rig.matrix_world @ rig.pose.bones[bones[role]].head for role in limb]
        angles.append((joints[2] - joints[0]).angle(Vector(way)))
    return math.degrees(max(angles))
