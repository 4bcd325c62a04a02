"""Layers emotion, speech, gaze and blinks into the weights of a face's actions.

In the shapes, F counts whole frames, and A the actions in `ACTIONS`. Times are in frames unless
seconds are named.
"""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats
from ...motion.easing import ease
from .actions import ACTIONS, SIDES, columns, weight_vector
from .presets import preset
from .speech import BILABIAL, LABIODENTAL, REST, Speech

EYE_TURN = math.radians(30)  # An eye turns this far at a weight of 1.

# These are in seconds.
MARGIN = 0.3  # A blink, or the mouth's way into a viseme, may overrun its cue by this much.
_COARTICULATION = 0.11  # One viseme blends into the next over this time.
_BLINK_CLOSING = 0.08
_BLINK_OPENING = 0.16
_BLINK_INTERVALS = (2.5, 5.0)  # The time between spontaneous blinks is uniform in this range.

# An expression gives way to speech, or a gaping or grinning mouth would hide the words. It loses
# these fractions of its actions.
_PARTING_LOST_TO_SPEECH = 0.65
_PARTING_LOST_TO_LABIODENTAL = 0.35  # This is the rest, so that the lip can meet the teeth.
_WIDENING_LOST_TO_PUCKER = 0.7
_LIP_PARTING = columns(
    "jawOpen",
    "mouthClose",
    "mouthFunnel",
    "mouthLowerDown",
    "mouthUpperUp",
    "mouthShrugUpper",
    "mouthStretch",
    "tongueOut",
)
_LIP_WIDENING = columns("mouthSmile", "mouthStretch", "mouthDimple", "mouthFrown")
# However brief one of these visemes is, some frame shows it in full. The later wins a shared frame.
_CLOSURES = (LABIODENTAL, BILABIAL)
_MOVES_EYELIDS = columns("eyeWide", "eyeSquint", "eyeLookUp", "eyeLookDown")


class Emotion(NamedTuple):
    """An expression with an attack, hold and release envelope.

    Attributes:
        weights: Each action's weight, at the expression's height.
        first: The frame in which it starts.
        attack, hold, release: The frames that it takes to come, stays for, and takes to go.
        name, intensity: What the weights were made from, for a face that has whole expressions.
    """

    weights: Mapping[str, float]
    first: float
    attack: float
    hold: float
    release: float
    name: str = ""
    intensity: float = 1.0


class Look(NamedTuple):
    """The eyes turn to a target from frame `first` to `last`, and track it until the next look.

    Attributes:
        angles: Takes frames (N,) to the target's direction in radians, (N, 2, 2). For the left eye
            and then the right, it gives the yaw toward the face's left, and the pitch upward.
    """

    first: float
    last: float
    angles: Callable[[Floats], Floats]


@dataclass
class Timeline:
    """All that one face does. Fill its lists, and then ask for its `weights`.

    Attributes:
        frames: Consecutive whole frames, (F,).
        rate: The frames in a second.
        speeches: Each speech, after the frame in which it starts.
        blinks: The frames in which the eyes are shut.
    """

    frames: Floats
    rate: float
    emotions: list[Emotion] = field(default_factory=list)
    speeches: list[tuple[float, Speech]] = field(default_factory=list)
    looks: list[Look] = field(default_factory=list)
    blinks: list[float] = field(default_factory=list)

    def weights(self, emotes: bool = True, speaks: bool = True) -> Floats:
        """Returns each action's weight in each frame, (F, A), from 0 to 1.

        A face may have other shapes with which it `emotes` or `speaks`, and then that is left out.
        """
        weights = np.zeros((len(self.frames), len(ACTIONS)))
        if emotes:
            self._add_emotions(weights)
        self._add_speech(weights, speaks)
        self._add_gaze(weights)
        self._add_blinks(weights)
        return weights.clip(0, 1)

    def expressions(self) -> dict[str, Floats]:
        """Returns how strongly each expression shows in each frame, (F,), by its name."""
        strengths = {emotion.name: np.zeros(len(self.frames)) for emotion in self.emotions}
        for emotion in self.emotions:
            rows, envelope = self._envelope(emotion)
            strengths[emotion.name][rows] += emotion.intensity * envelope
        return strengths

    def speaking(self) -> Floats:
        """Returns how far the mouth is given over to words in each frame, (F,)."""
        sounds = [activation for viseme, activation in self.visemes.items() if viseme != REST]
        total: Floats = np.sum(sounds, axis=0)
        return total

    def add_spontaneous_blinks(self, seed: str, first: float, last: float) -> None:
        """Adds spontaneous blinks between two frames, but none within a second of an existing one.

        The same seed gives the same frames.
        """
        generator = random.Random(seed)
        existing = np.array(self.blinks)
        margin = MARGIN * self.rate
        frame = min(first, 0.0)
        while frame < last:
            frame += generator.uniform(*_BLINK_INTERVALS) * self.rate
            fits = first + margin < frame < last - margin
            if fits and not (np.abs(existing - frame) < self.rate).any():
                self.blinks.append(frame)

    def _rows(self, first: float, last: float) -> slice:
        """Returns the rows that cover the time from one frame to another."""
        start = math.floor(first - self.frames[0])
        stop = math.ceil(last - self.frames[0]) + 1
        return slice(max(start, 0), max(stop, 0))

    def _smoothstep(self, rows: slice, start: float, duration: float) -> Floats:
        """Eases from 0 to 1 in these rows. With no duration, it is 1 from `start` on."""
        progress: Floats = (self.frames[rows] - start - duration) / max(duration, 1e-6) + 1.0
        return ease(progress)

    def _envelope(self, emotion: Emotion) -> tuple[slice, Floats]:
        release_start = emotion.first + emotion.attack + emotion.hold
        rows = self._rows(emotion.first, release_start + emotion.release + 1)
        onset = self._smoothstep(rows, emotion.first, emotion.attack)
        decay = self._smoothstep(rows, release_start, max(emotion.release, 1))
        return rows, onset - decay

    def _add_emotions(self, weights: Floats) -> None:
        for emotion in self.emotions:
            rows, envelope = self._envelope(emotion)
            weights[rows] += envelope[:, None] * weight_vector(emotion.weights)
        weights.clip(0, 1, out=weights)

    def _add_speech(self, weights: Floats, shapes_the_mouth: bool) -> None:
        """An expression gives way to the words, whichever shapes show those."""
        if not self.speeches:
            return
        activations = self.visemes
        mouth = np.zeros(weights.shape)
        for viseme, activation in activations.items():
            mouth += activation[:, None] * weight_vector(preset("mouths", viseme))

        parting_kept = (
            1
            - _PARTING_LOST_TO_SPEECH * self.speaking()
            - _PARTING_LOST_TO_LABIODENTAL * activations[LABIODENTAL]
        )
        widening_kept = 1 - _WIDENING_LOST_TO_PUCKER * mouth[:, columns("mouthPucker")]
        weights[:, _LIP_PARTING] *= parting_kept[:, None]
        weights[:, _LIP_WIDENING] *= widening_kept
        if shapes_the_mouth:
            weights += mouth
        weights[:, _LIP_PARTING] *= 1 - activations[BILABIAL][:, None]

    def _viseme_spans(self) -> Iterator[tuple[str, float, float]]:
        """Yields each viseme of each speech, with the frames at which it starts and ends."""
        for first, speech in self.speeches:
            edges = [first + time * self.rate for time in speech.times]
            yield from zip(speech.shapes, edges, edges[1:], strict=False)

    @cached_property
    def visemes(self) -> dict[str, Floats]:
        """How much of each viseme shows in each frame, (F,). They add up to 1 at most."""
        blend = _COARTICULATION * self.rate
        activations = {viseme: np.zeros(len(self.frames)) for viseme in _CLOSURES}
        closure_rows: dict[str, list[int]] = {viseme: [] for viseme in _CLOSURES}
        for viseme, start, end in self._viseme_spans():
            if viseme not in activations:
                activations[viseme] = np.zeros(len(self.frames))
            rows = self._rows(start - blend, end + blend)
            onset = self._smoothstep(rows, start - blend / 2, blend)
            decay = self._smoothstep(rows, end - blend / 2, blend)
            activations[viseme][rows] += onset - decay
            if viseme in closure_rows:
                first_frame = int(self.frames[0])
                closure_rows[viseme] += [frame - first_frame for frame in _frames_in(start, end)]

        total = np.maximum(np.sum(list(activations.values()), axis=0), 1)
        for viseme, activation in activations.items():
            activation /= total
            for closure, pinned_rows in closure_rows.items():
                activation[pinned_rows] = 1 if viseme == closure else 0
        return activations

    def _add_gaze(self, weights: Floats) -> None:
        gaze = self.gaze / EYE_TURN
        for eye, side in enumerate(SIDES):
            for direction, angles in _eye_directions(side).items():
                amount = gaze[:, eye] @ angles
                weights[:, ACTIONS.index(f"eyeLook{direction}{side}")] += amount.clip(0)

    @cached_property
    def gaze(self) -> Floats:
        """The eyes' angles, (F, 2, 2), as a `Look` gives them."""
        gaze = np.zeros((len(self.frames), 2, 2))
        looks = sorted(self.looks, key=lambda look: look.first)
        for index, look in enumerate(looks):
            # A look goes on until a later one has taken over completely.
            end = min((later.last for later in looks[index + 1 :]), default=self.frames[-1])
            rows = self._rows(look.first, end)
            target = look.angles(self.frames[rows]).clip(-EYE_TURN, EYE_TURN)
            progress = self._smoothstep(rows, look.first, look.last - look.first)
            gaze[rows] += progress[:, None, None] * (target - gaze[rows])
            gaze[rows.stop :] = 0
        return gaze

    def _add_blinks(self, weights: Floats) -> None:
        closing = max(_BLINK_CLOSING * self.rate, 1)
        opening = max(_BLINK_OPENING * self.rate, 1)
        closure = np.zeros(len(self.frames))
        # A blink falls on a whole frame, so that the eyes are seen quite shut.
        for frame in map(round, self.blinks):
            rows = self._rows(frame - closing, frame + opening)
            onset = self._smoothstep(rows, frame - closing, closing)
            decay = self._smoothstep(rows, frame, opening)
            closure[rows] = np.maximum(closure[rows], onset - decay)
        blink = columns("eyeBlink")
        weights[:, _MOVES_EYELIDS] *= 1 - closure[:, None]
        weights[:, blink] += closure[:, None] * (1 - weights[:, blink])


def gaze_in(weights: Mapping[str, Floats], frame_count: int) -> Floats:
    """Returns the eyes' angles, (F, 2, 2), that these weights of actions stand for."""
    gaze = np.zeros((frame_count, 2, 2))
    for eye, side in enumerate(SIDES):
        for direction, angles in _eye_directions(side).items():
            if (amount := weights.get(f"eyeLook{direction}{side}")) is not None:
                gaze[:, eye] += EYE_TURN * np.outer(amount, angles)
    return gaze


def _eye_directions(side: str) -> dict[str, tuple[int, int]]:
    """Returns the yaw and the pitch of each way that an eye can look."""
    outward = 1 if side == "Left" else -1
    return {"Out": (outward, 0), "In": (-outward, 0), "Up": (0, 1), "Down": (0, -1)}


def _frames_in(start: float, end: float) -> Sequence[int]:
    """Returns the whole frames from `start` up to `end`, or the nearest one if there are none."""
    return range(math.ceil(start), math.ceil(end)) or [round((start + end) / 2)]
