"""Speech as timed visemes, from a sentence or from a Rhubarb Lip Sync table.

A viseme is the shape that the mouth shows for a sound. Each is named after its "mouths" preset.
"""

from pathlib import Path
from typing import NamedTuple

from ...files import check_encoding, read_text
from ...problems import NudesError, quoted
from .pronunciation import LONG_PAUSE, SHORT_PAUSE, pronounced

REST = "rest"
BILABIAL = "closed"
LABIODENTAL = "teeth-on-lip"

# The viseme for each of Rhubarb's mouth shapes.
RHUBARB = {
    "A": BILABIAL,
    "B": "teeth",
    "C": "open",
    "D": "wide",
    "E": "rounded",
    "F": "puckered",
    "G": LABIODENTAL,
    "H": "tongue",
    "X": REST,
}
MOST_SECONDS = 36_000  # A table may last for ten hours.
_LAST_SHAPE_SECONDS = 0.15  # A table's last shape lasts this long, unless it is a rest.

# A diphthong has two visemes, one after the other.
_PHONEMES_BY_VISEMES = {
    (BILABIAL,): "M B P",
    (LABIODENTAL,): "F V",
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
    (REST,): f"{SHORT_PAUSE} {LONG_PAUSE}",
}
_VISEMES = {
    phoneme: visemes
    for visemes, phonemes in _PHONEMES_BY_VISEMES.items()
    for phoneme in phonemes.split()
}
# A vowel's or a pause's seconds go by its last character, which for a vowel is its stress. These
# durations give about 150 words a minute.
_SECONDS = {"0": 0.075, "1": 0.135, "2": 0.11, SHORT_PAUSE: 0.2, LONG_PAUSE: 0.4}
_CONSONANT_SECONDS = 0.07
_DIPHTHONG_FRACTION = 0.7  # Each half of a diphthong lasts this fraction of a plain vowel.


class Speech(NamedTuple):
    """A run of visemes, in which `shapes[n]` lasts from `times[n]` to `times[n + 1]` seconds."""

    times: list[float]
    shapes: list[str]

    def lasting(self, seconds: float) -> "Speech":
        """Returns the speech stretched evenly, so that it ends after this many seconds."""
        duration = self.times[-1] or 1
        return Speech([time * seconds / duration for time in self.times], self.shapes)


def spoken(sentence: str) -> Speech:
    """Returns a sentence's visemes at a natural pace, with no pause at either end."""
    phonemes = " ".join(sound for word in pronounced(sentence) for sound in word.sounds)
    times = [0.0]
    shapes = []
    for phoneme in phonemes.strip(f"{SHORT_PAUSE}{LONG_PAUSE} ").split():
        visemes = _VISEMES[phoneme.rstrip("012")]
        seconds = _SECONDS.get(phoneme[-1], _CONSONANT_SECONDS)
        if len(visemes) > 1:
            seconds *= _DIPHTHONG_FRACTION
        for viseme in visemes:
            times.append(times[-1] + seconds)
            shapes.append(viseme)
    return Speech(times, shapes)


def read_table(path: Path) -> Speech:
    """Reads a Rhubarb table, each of whose lines has a time in seconds and a shape's letter."""
    times: list[float] = []
    shapes = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not _cells(line):
            continue
        check_encoding(line, str(path), number)
        try:
            time, shape = _parse_row(line, earliest=times[-1] if times else 0.0)
        except NudesError as error:
            raise NudesError(error.message, str(path), number) from None
        times.append(time)
        shapes.append(shape)
    if not shapes:
        raise NudesError("the table is empty", str(path))
    if shapes[-1] == REST:
        return Speech(times, shapes[:-1])
    return Speech([*times, times[-1] + _LAST_SHAPE_SECONDS], shapes)


def _cells(line: str) -> list[str]:
    """Splits a line of a table, and drops the quotes that a spreadsheet may put round its cells."""
    return line.replace('"', "").split()


def _parse_row(line: str, earliest: float) -> tuple[float, str]:
    """Returns a line's time and its viseme."""
    try:
        written, letter = _cells(line)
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
