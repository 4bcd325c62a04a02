"""Speech as timed mouth shapes: from a sentence, or from a Rhubarb Lip Sync table."""

from pathlib import Path
from typing import NamedTuple

from ...files import check_encoding, read_text
from ...problems import NudesError, quoted
from .pronunciation import COMMA, STOP, pronounced

REST, CLOSED, BITE = "rest", "closed", "teeth-on-lip"
RHUBARB = {"A": CLOSED, "B": "teeth", "C": "open", "D": "wide", "E": "rounded", "F": "puckered"}
RHUBARB |= {"G": BITE, "H": "tongue", "X": REST}
MOST_SECONDS = 36_000
_LAST_SECONDS = 0.15  # of a table's last shape, if that is not a rest
_SOUNDS = {
    (CLOSED,): "M B P",
    (BITE,): "F V",
    ("teeth",): "S Z T D N K G NG Y",
    ("flared",): "SH ZH CH JH R ER",
    ("tongue",): "L TH DH",
    ("puckered",): "W UW",
    ("spread",): "IY IH",
    ("open",): "EH AH HH",
    ("wide",): "AA AE",
    ("rounded",): "AO UH",
    ("open", "spread"): "EY",
    ("wide", "spread"): "AY",
    ("wide", "puckered"): "AW",
    ("rounded", "puckered"): "OW",
    ("rounded", "spread"): "OY",
    (REST,): f"{COMMA} {STOP}",
}
_SHAPES = {sound: shapes for shapes, sounds in _SOUNDS.items() for sound in sounds.split()}
# By a sound's last sign: a vowel's stress, or a pause. They give about 150 words a minute.
_SECONDS = {"0": 0.075, "1": 0.135, "2": 0.11, COMMA: 0.2, STOP: 0.4}
_CONSONANT_SECONDS = 0.07
_GLIDE = 0.7  # each half of a diphthong, as a share of a plain vowel


class Speech(NamedTuple):
    """Shape n lasts from time n to time n + 1."""

    times: list[float]  # in seconds
    shapes: list[str]

    def lasting(self, seconds: float) -> "Speech":
        return Speech([time * seconds / (self.times[-1] or 1) for time in self.times], self.shapes)


def spoken(sentence: str) -> Speech:
    sounds = " ".join(sound for word in pronounced(sentence) for sound in word.sounds)
    times, shapes = [0.0], []
    for sound in sounds.strip(f"{COMMA}{STOP} ").split():
        own = _SHAPES[sound.rstrip("012")]
        seconds = _SECONDS.get(sound[-1], _CONSONANT_SECONDS) * (_GLIDE if len(own) > 1 else 1)
        for shape in own:
            times.append(times[-1] + seconds)
            shapes.append(shape)
    return Speech(times, shapes)


def read_table(path: Path) -> Speech:
    times: list[float] = []
    shapes = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.replace('"', "").strip():
            check_encoding(line, str(path), number)
            try:
                time, shape = _row(line, times[-1] if times else 0.0)
            except NudesError as error:
                raise NudesError(error.message, str(path), number) from None
            times.append(time)
            shapes.append(shape)
    if not shapes:
        raise NudesError("the table is empty", str(path))
    if shapes[-1] == REST:
        return Speech(times, shapes[:-1])
    return Speech([*times, times[-1] + _LAST_SECONDS], shapes)


def _row(line: str, earliest: float) -> tuple[float, str]:
    try:
        written, letter = line.replace('"', "").split()  # a spreadsheet may quote its cells
        time = float(written)
    except ValueError:
        message = f"expected a time in seconds, a tab and a shape, not {quoted(line.strip())}"
        raise NudesError(message) from None
    if not 0 <= time <= MOST_SECONDS:
        raise NudesError(f"the time {quoted(written)} is not from 0 to {MOST_SECONDS:,} seconds")
    if time < earliest:
        raise NudesError(f"the time {quoted(written)} is earlier than the line before")
    if letter.upper() not in RHUBARB:
        raise NudesError(f"unknown shape {quoted(letter)}; Rhubarb's are A to H, and X")
    return time, RHUBARB[letter.upper()]
