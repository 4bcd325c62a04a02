"""A humanoid's poses: its limbs and feet, and blending, refitting and retargeting them."""
