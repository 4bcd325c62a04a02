"""Changes one sign in a score's text, and leaves the rest as it was typed or drawn."""

from pathlib import Path

from ..problems import NudesError, UsageError
from .laban.edit import with_typed_sign
from .laban.model import Score, Sign
from .led.edit import with_drawn_sign

NEW_SCORE = """laban 1
beats 4
tempo 90

start
  step both place middle
"""


def edited(text: str, score: Score, staff: int, old: Sign | None, new: Sign | None) -> str:
    """With `new` in place of `old`; either may be None. `score` is what the text reads as."""
    suffix = Path(score.source).suffix.lower()
    if suffix not in (".laban", ".lbn"):
        raise UsageError(f"a {suffix} file cannot be edited on the staff; convert it to .laban")
    if old and old.is_copy:
        raise NudesError(
            "this sign is made by a macro or a repeat; edit the text", score.source, old.line
        )
    if old == new:
        return text
    with_sign = with_typed_sign if suffix == ".laban" else with_drawn_sign
    return "\n".join(with_sign(text.split("\n"), score, staff, old, new))
