"""Warns of the options that mean nothing to a source or an output of that kind.

They are not refused, as one command or one script may take files of several kinds.
"""

from collections.abc import Mapping
from pathlib import Path

from ...notation.recordings.perform import CAPTURES
from ...problems import Notice
from ..arguments import File, as_flags

_OF_SCORES_ALONE = ("tempo", "frames_per_beat", "first", "length", "dance_style", "strict_gaps")


def unused_in(
    source: File, options: Mapping[str, object], is_drafted: bool = False
) -> list[Notice]:
    """`is_drafted` tells that a score is written from it, which takes the tempo."""
    suffix = Path(source).suffix.lower()
    if suffix in CAPTURES:
        kind = "a recording"
        names = [name for name in _OF_SCORES_ALONE if not (name == "tempo" and is_drafted)]
    else:
        kind = f"a file that ends in {suffix!r}"
        # A script's performer tells of a score's options itself.
        names = ["clip"] if suffix in (".lbn", ".n") else ["clip", "strict_gaps"]
    return unused_by(kind, [name for name in names if options.get(name)], source)


def unused_by(kind: str, options: list[str], file: File) -> list[Notice]:
    """For options, by their keywords, that were given and change nothing in a file of that kind."""
    return [Notice(f"{kind} has no use for {as_flags(options)}", str(file))] if options else []
