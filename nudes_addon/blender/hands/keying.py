"""Keys fingers."""

from typing import Any

from ..rig import Rig


def key_fingers(rig: Rig, action: Any) -> None:
    """By the action's cues."""
