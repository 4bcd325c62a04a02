"""Renders a motion to pictures and films, in one process or in many.

Line drawings as SVG need no Blender. So only `media`, `scene_setup` and `snapshots` import `bpy`,
and the other modules import those inside the functions that need them.
"""
