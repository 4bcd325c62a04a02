"""Writing figures for other programs, as glTF, FBX and BVH.

`sampling` reads what a scene plays into a `Take`, which holds only arrays. `clips` makes that the
channels of plain skeletons, with their `travel` and their `loops`. `bind_scene` copies the figures
at rest into a scratch scene, which Blender's `exporters` write. `gltf_clips` and `fbx_clips` then
add the movement, as those exporters cannot give one named clip to several skeletons and faces.
`bvh` writes a clip with no help from them.

All matrices here are 4 by 4, in metres and with y up, as the files have them.
"""
