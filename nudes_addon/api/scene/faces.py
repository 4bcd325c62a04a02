"""Emotion, speech and gaze. Each call adds a cue, and keys the face by all the cues that it has.

A `character` is one of our figures, which gets a face if it has none, or any armature or mesh with
eye bones or ARKit's, Oculus' or VRM's shape keys. Times are in frames, from one that is the present
one by default. Keys that were edited by hand are replaced only with `overwrite`.
"""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...engine.face.presets import preset
from ...engine.face.speech import read_table, spoken
from ...engine.face.vocabulary import GAZES, unknown_words
from ...loading import need_blender
from ...problems import Notice, UsageError, check_range, listed, quoted
from ..arguments import File

if TYPE_CHECKING:
    import bpy

    from ...blender.figures.face_cues import Cued

_MOST_FRAMES = 100_000
_MOST_LETTERS = 100_000
_HURRIED = 0.5  # of the time that speech takes at its own pace


def emote(
    character: "bpy.types.Object",
    expression: str,
    intensity: float = 1.0,
    *,
    frame: float | None = None,
    attack: float = 6,
    hold: float = 24,
    release: float = 10,
    overwrite: bool = False,
) -> "Cued":
    """An expression comes over `attack` frames, stays for `hold`, and goes over `release`."""
    check_range("the intensity", intensity, 0, 1)
    for name, frames in {"attack": attack, "hold": hold, "release": release}.items():
        check_range(f"the {name}", frames, 0, _MOST_FRAMES)
    weights = {name: w * float(intensity) for name, w in preset("expressions", expression).items()}
    details = {"weights": weights, "attack": float(attack), "release": float(release)}
    cue = {"kind": "emote", "word": expression.lower(), "amount": float(intensity), **details}
    return _add(character, cue, frame, attack + hold + release, overwrite)


def say(
    character: "bpy.types.Object",
    text: str | None = None,
    *,
    table: File | None = None,
    frame: float | None = None,
    length: float | None = None,
    overwrite: bool = False,
) -> "Cued":
    """Mouths an English `text`, or a Rhubarb Lip Sync `table`, in `length` frames if given."""
    if (text is None) == (table is None):
        raise UsageError("give a text or a table, and not both")
    check_range("the length", length, 1, _MOST_FRAMES)
    check_range("the number of letters", len(text or ""), 0, _MOST_LETTERS)
    speech = spoken(text or "") if table is None else read_table(Path(table))
    if not speech.shapes:
        raise UsageError("there is nothing to say", str(table or ""))
    need_blender()
    from ...blender.scenes import frame_rate

    natural = speech.times[-1] * frame_rate()
    cue = {"kind": "say", "word": text or Path(table or "").name, "speech": speech}
    cued = _add(character, cue, frame, length or natural, overwrite)
    for word in unknown_words(text or ""):
        cued.notices.append(
            Notice(f"{quoted(word)} is not in the dictionary; its sound is guessed")
        )
    if length and length < _HURRIED * natural:
        cued.notices.append(
            Notice(f"this is hurried: at its own pace it takes {natural:.0f} frames")
        )
    return cued


def gaze(
    character: "bpy.types.Object",
    target: "str | bpy.types.Object | Sequence[float]",
    *,
    frame: float | None = None,
    length: float = 3,
    overwrite: bool = False,
) -> "Cued":
    """The eyes turn to a direction word, a point or an object, and keep to it until the next."""
    check_range("the length", length, 0, _MOST_FRAMES)
    need_blender()
    import bpy

    cue: dict[str, Any] = {"kind": "gaze"}
    if isinstance(target, bpy.types.Object):
        cue |= {"word": target.name, "object": target}
    elif isinstance(target, str):
        if target.lower() not in GAZES:
            raise UsageError(f"unknown direction {quoted(target)}; choose {listed(GAZES)}")
        cue["word"] = target.lower()
    else:
        cue |= {"word": "at a point", "point": _point(target)}
    return _add(character, cue, frame, length, overwrite)


def set_blinking(
    character: "bpy.types.Object", automatic: bool, *, overwrite: bool = False
) -> None:
    """Whether it blinks now and then by itself, as it does at first."""
    need_blender()
    from ...blender.figures import face_cues

    face_cues.set_blinking(character, bool(automatic), overwrite)


def clear_face(character: "bpy.types.Object", *, overwrite: bool = False) -> None:
    """Forgets the cues that `emote`, `say` and `gaze` gave. Those of its source stay."""
    need_blender()
    from ...blender.figures import face_cues

    face_cues.remove_cues(character, None, overwrite)


def _point(target: Sequence[float]) -> list[float]:
    try:
        x, y, z = map(float, target)
    except (TypeError, ValueError):
        x = y = z = math.nan
    if not math.isfinite(x + y + z):
        raise UsageError("a gaze needs a direction, an object, or a point of three numbers")
    return [x, y, z]


def _add(
    character: "bpy.types.Object",
    cue: dict[str, Any],
    frame: float | None,
    length: float,
    overwrite: bool,
) -> "Cued":
    check_range("the frame", frame, -_MOST_FRAMES, 10 * _MOST_FRAMES)
    need_blender()
    from ...blender.figures import face_cues

    return face_cues.add_cue(character, cue, frame, float(length), overwrite)
