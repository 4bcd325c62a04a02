"""The score editor in the 3D view.

`overlay` draws any score, `drag` edits it, and `mouse` feeds Blender's events to a drag. A notation
supplies only its layout and its signs: it implements `interface`, and is listed in `notations`.
"""

from .mouse import NUDES_OT_score_click
from .overlay import draw_score

__all__ = ["CLASSES", "draw_score"]

CLASSES: tuple[type, ...] = (NUDES_OT_score_click,)
