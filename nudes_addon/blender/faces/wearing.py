"""Puts a face on a figure."""

from ..rig import Rig


def replaced_parts(rig: Rig) -> list[int]:
    """Those that the skin leaves out, since the face stands for them."""
    return []


def dress_face(rig: Rig, kind: str) -> None:
    """Makes, remakes or removes it, as the rig's settings and its skin of this kind need."""
