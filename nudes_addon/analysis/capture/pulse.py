"""Finds the tempo and the first beat of a dance from its movement alone.

A dancer marks a beat by arriving: a foot lands, the body reaches the bottom of a bend, or a limb
comes to a stop. Those accents are gathered into one signal, and the pulse is the period at which
that signal is most like itself.
"""

from typing import NamedTuple

import numpy as np

from ...geometry.arrays import Floats, length
from ...motion.filters import smoothed
from .observation import Observed
from .stances import stays_in

_RATE = 50  # Samples of the accents in a second.
_SLOWEST, _LIKELIEST, _QUICKEST = 50.0, 105.0, 190.0  # Beats a minute.
_SPREAD = 1.0  # Octaves from the likeliest tempo, at which another is three fifths as likely.
# The likeness of the accents to themselves is from 0 to 1. Chance gives less the longer they last.
_CHANCE = 0.38  # A pulse must pass this, over the square root of the dance's seconds.
_CLEAR = 0.2
_FEWEST_BEATS = 5
_MULTIPLES = (1, 2, 3, 4)  # A pulse shows in its bars too.
_FINE_RANGE = 0.03  # The tempo is then sought this share either way, by where its beats fall.
_MOST_DRIFT = 0.08  # Beats by which a tempo may slip over the dance, to be a whole number.
_ACCENT_WIDTH = 0.14  # Seconds.
_LONGEST_HEARD = 120  # Seconds. The tempo of a longer dance is found from its opening.


class Pulse(NamedTuple):
    tempo: float  # In beats a minute.
    first_beat: float  # In seconds from the start.
    is_clear: bool = True


def pulse_of(company: list[Observed]) -> Pulse | None:
    """Returns None if the movement has no steady pulse, or is too short to show one."""
    times = np.arange(0, min(company[0].seconds[-1], _LONGEST_HEARD), 1 / _RATE)
    if len(times) < _FEWEST_BEATS * 60 / _QUICKEST * _RATE:
        return None
    accents = np.sum([_accents(seen, times) for seen in company], axis=0)
    accents -= smoothed(times, accents, 2 * 60 / _SLOWEST)
    if accents.std() < 1e-6:
        return None
    tempo, clarity = _likeliest_tempo(accents)
    if clarity < _CHANCE / np.sqrt(times[-1]) or times[-1] * tempo / 60 < _FEWEST_BEATS:
        return None

    near = tempo * (1 + np.linspace(-_FINE_RANGE, _FINE_RANGE, 241))
    tempo = float(near[np.argmax([_beats_of(accents, times, each).max() for each in near])])
    is_whole = abs(round(tempo) - tempo) * times[-1] / 60 < _MOST_DRIFT
    tempo = round(tempo, 0 if is_whole else 1)
    strengths = _beats_of(accents, times, tempo)
    first_beat = round(float(strengths.argmax() / len(strengths) * 60 / tempo), 2)
    return Pulse(tempo, first_beat, clarity > _CLEAR)


def _accents(seen: Observed, times: Floats) -> Floats:
    """Returns how strongly the dancer arrives at each of these times."""
    leg = seen.dancer.leg_length
    landings = np.zeros(len(times))
    for stay in stays_in(seen.dancer, seen.posture, seen.seconds):
        if 0 < stay.first <= times[-1]:
            landings[round(stay.first * _RATE)] = _RATE * _ACCENT_WIDTH / 2
    sampled = seen.at(times)
    pelvis = sampled.posture.origins
    ends = [sampled.joints(role) - pelvis for role in ("lhand", "rhand", "lfoot", "rfoot", "head")]
    speeds = np.sum([length(np.gradient(each, times, axis=0)) for each in ends], axis=0) / leg
    # An arrival is a dip in the speed, against that of the moments about it.
    stops = (smoothed(times, speeds, 0.6) - speeds) / (smoothed(times, speeds, 2.0) + 0.3)
    return smoothed(times, landings + stops, _ACCENT_WIDTH)


def _likeliest_tempo(accents: Floats) -> tuple[float, float]:
    """Returns it, and how clearly it shows."""
    spectrum = np.fft.rfft(accents, 2 * len(accents))
    likeness = np.fft.irfft(np.abs(spectrum) ** 2)[: len(accents)]
    tempos = np.geomspace(_SLOWEST, _QUICKEST, 400)
    lags = np.outer(60 / tempos * _RATE, _MULTIPLES)
    clarities = np.interp(lags, np.arange(len(accents)), likeness / likeness[0], right=0).mean(
        axis=1
    )
    likelihoods = np.exp(-0.5 * (np.log2(tempos / _LIKELIEST) / _SPREAD) ** 2)
    best = int((clarities * likelihoods).argmax())
    return float(tempos[best]), float(clarities[best])


def _beats_of(accents: Floats, times: Floats, tempo: float) -> Floats:
    """Returns the mean accent at each of the ways through a beat of this tempo."""
    period = 60 / tempo
    beats = np.arange(0, times[-1] - period / 2, period)
    moments = np.add.outer(np.linspace(0, period, 48, endpoint=False), beats)
    strengths: Floats = np.interp(moments, times, accents, right=0).mean(axis=1)
    return strengths
