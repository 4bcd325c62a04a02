"""What is drawn over the figures in a 3D view. The score has its own overlay, in `editors`."""

from .collision_marks import draw_collision
from .joint_axes import draw_joint_axes

DRAW_HANDLERS = (draw_joint_axes, draw_collision)
