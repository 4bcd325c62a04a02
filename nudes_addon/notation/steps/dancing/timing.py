"""Puts a step's moments on the twelfths of a beat that a stave has."""

from ..data.model import Moment

_TWELFTHS = 12
# A jump cannot be slowed, so these are the most seconds to a moment from the one before it.
_BETWEEN_BEATS = 0.12  # Both are in the air.
_FALL = 0.36  # The one before is in the air.
_BRUSH = 0.42  # It is the first in the air, and the one before is the step's own.


def beats_of(moments: list[Moment], start: float, end: float, tempo: float) -> list[float] | None:
    """Returns the beat of each moment, or None if there is no room for them all."""
    scale = (end - start) / moments[-1].at
    beats = [start + scale * moment.at for moment in moments]
    for index in reversed(range(len(moments) - 1)):
        here, after = moments[index], moments[index + 1]
        if here.is_in_air or after.is_in_air:
            most = _BRUSH if not here.is_in_air else _BETWEEN_BEATS if after.is_in_air else _FALL
            beats[index] = max(beats[index], beats[index + 1] - most * tempo / 60)

    first = round(_TWELFTHS * start)
    ticks = [round(_TWELFTHS * beat) for beat in beats]
    if ticks[-1] - first < len(ticks):
        return None
    for index in range(len(ticks) - 1):
        earliest = (ticks[index - 1] if index else first) + 1
        latest = ticks[-1] - (len(ticks) - 1 - index)
        ticks[index] = min(max(ticks[index], earliest), latest)
    return [tick / _TWELFTHS for tick in ticks]
