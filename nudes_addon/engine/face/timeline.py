"""Adds emotion, speech, gaze and blinks together, as weights by whole frame and action."""

import math
import random
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...motion.easing import ease
from .actions import ACTIONS, SIDES, columns, row_of
from .presets import preset
from .speech import BITE, CLOSED, REST, Speech

EYE_TURN = math.radians(30)  # what a weight of 1 stands for
MARGIN = 0.3  # seconds by which a blink, or the mouth's way into a shape, may overrun its cue
_BLEND = 0.11  # seconds from one mouth shape to the next
_BLINK = 0.08, 0.16  # seconds to close, and to open
_BETWEEN_BLINKS = 2.5, 5.0
_PARTING = columns(
    *("jawOpen", "mouthClose", "mouthFunnel", "mouthLowerDown", "mouthUpperUp", "mouthShrugUpper"),
    *("mouthStretch", "tongueOut"),
)
_WIDENING = columns("mouthSmile", "mouthStretch", "mouthDimple", "mouthFrown")
_LIDS = columns("eyeWide", "eyeSquint", "eyeLookUp", "eyeLookDown")


class Emotion(NamedTuple):
    """Its times are in frames."""

    weights: Mapping[str, float]
    first: float
    attack: float
    hold: float
    release: float


class Look(NamedTuple):
    """The eyes turn from `first` to `last`, and keep to it until the next."""

    first: float
    last: float
    # From frames to radians, by frame and eye (left, right): toward the face's left, and up.
    angles: Callable[[Floats], Floats]


@dataclass
class Timeline:
    frames: Floats  # whole, and one after another
    rate: float
    emotions: list[Emotion] = field(default_factory=list)
    speeches: list[tuple[float, Speech]] = field(default_factory=list)  # each from a frame
    looks: list[Look] = field(default_factory=list)
    blinks: list[float] = field(default_factory=list)

    def weights(self) -> Floats:
        face = self._feeling()
        self._speak(face)
        self._look(face)
        self._blink(face)
        return face.clip(0, 1)

    def blink_now_and_then(self, seed: str, first: float, last: float) -> None:
        """The same frames for the same seed, but never just beside a blink that was asked for."""
        chance, asked = random.Random(seed), np.array(self.blinks)
        frame = min(first, 0.0)
        while (frame := frame + chance.uniform(*_BETWEEN_BLINKS) * self.rate) < last:
            is_whole = first + MARGIN * self.rate < frame < last - MARGIN * self.rate
            if is_whole and not (np.abs(asked - frame) < self.rate).any():
                self.blinks.append(frame)

    def _rows(self, first: float, last: float) -> slice:
        start, stop = math.floor(first - self.frames[0]), math.ceil(last - self.frames[0]) + 1
        return slice(max(start, 0), max(stop, 0))

    def _rise(self, rows: slice, first: float, length: float) -> Floats:
        """With no length, it is done at `first`."""
        part: Floats = (self.frames[rows] - first - length) / max(length, 1e-6) + 1.0
        return ease(part)

    def _feeling(self) -> Floats:
        face = np.zeros((len(self.frames), len(ACTIONS)))
        for weights, first, attack, hold, release in self.emotions:
            going = first + attack + hold
            rows = self._rows(first, going + release + 1)
            share = self._rise(rows, first, attack) - self._rise(rows, going, max(release, 1))
            face[rows] += share[:, None] * row_of(weights)
        return face.clip(0, 1)

    def _speak(self, face: Floats) -> None:
        if not self.speeches:
            return
        shares = self._mouth_shares()
        mouth = np.zeros(face.shape)
        for name, share in shares.items():
            mouth += share[:, None] * row_of(preset("mouths", name))
        # An expression gives way, or a gaping or grinning mouth would hide the words.
        sounding = sum(share for name, share in shares.items() if name != REST)
        face[:, _PARTING] *= (1 - 0.65 * sounding - 0.35 * shares[BITE])[:, None]
        face[:, _WIDENING] *= 1 - 0.7 * mouth[:, columns("mouthPucker")]
        face += mouth
        face[:, _PARTING] *= 1 - shares[CLOSED][:, None]

    def _segments(self) -> Iterator[tuple[str, float, float]]:
        for first, (times, shapes) in self.speeches:
            edges = [first + time * self.rate for time in times]
            yield from zip(shapes, edges, edges[1:], strict=False)

    def _mouth_shares(self) -> dict[str, Floats]:
        """By shape and frame. They add up to 1 at the most."""
        blend, count = _BLEND * self.rate, len(self.frames)
        shares = {name: np.zeros(count) for name in (BITE, CLOSED)}
        contacts: dict[str, list[int]] = {BITE: [], CLOSED: []}
        for shape, start, end in self._segments():
            rows = self._rows(start - blend, end + blend)
            if shape not in shares:
                shares[shape] = np.zeros(count)
            coming, going = (self._rise(rows, edge - blend / 2, blend) for edge in (start, end))
            shares[shape][rows] += coming - going
            if shape in contacts:  # however brief, it is seen in full in some frame
                within = range(math.ceil(start), math.ceil(end)) or [round((start + end) / 2)]
                contacts[shape] += [frame - int(self.frames[0]) for frame in within]
        total = np.maximum(np.sum(list(shares.values()), axis=0), 1)
        for name, share in shares.items():
            share /= total
            for shape, pinned in contacts.items():
                share[pinned] = name == shape
        return shares

    def _look(self, face: Floats) -> None:
        angles = np.zeros((len(self.frames), 2, 2))
        looks = sorted(self.looks, key=lambda look: look.first)
        for number, look in enumerate(looks):
            until = min((later.last for later in looks[number + 1 :]), default=self.frames[-1])
            rows = self._rows(look.first, until)
            wanted = (look.angles(self.frames[rows]) / EYE_TURN).clip(-1, 1)
            share = self._rise(rows, look.first, look.last - look.first)[:, None, None]
            angles[rows] += share * (wanted - angles[rows])
            angles[rows.stop :] = 0
        for eye, (side, outward) in enumerate(zip(SIDES, (1, -1), strict=True)):
            across, up = angles[:, eye, 0] * outward, angles[:, eye, 1]
            for way, weight in {"Out": across, "In": -across, "Up": up, "Down": -up}.items():
                face[:, ACTIONS.index(f"eyeLook{way}{side}")] += weight.clip(0)

    def _blink(self, face: Floats) -> None:
        closing, opening = (max(seconds * self.rate, 1) for seconds in _BLINK)
        shut = np.zeros(len(self.frames))
        for frame in map(round, self.blinks):
            rows = self._rows(frame - closing, frame + opening)
            own = self._rise(rows, frame - closing, closing) - self._rise(rows, frame, opening)
            shut[rows] = np.maximum(shut[rows], own)
        lids = columns("eyeBlink")
        face[:, _LIDS] *= 1 - shut[:, None]
        face[:, lids] += shut[:, None] * (1 - face[:, lids])
