"""Motion capture files, as far as they can be read without Blender: BVH and glTF.

The `bvh` and `gltf` modules read them, and `perform` plays a recording on a figure. There is no
lowering and no Laban Score, since a recording gives every joint's movement itself.
"""
