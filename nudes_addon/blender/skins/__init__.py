"""A rig's skin: its meshes, metaballs and materials."""
