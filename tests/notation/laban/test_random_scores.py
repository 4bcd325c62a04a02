"""Seeded scores of any signs in any order. Most could not be danced by a person."""

import random

import numpy as np
import pytest
from helpers.dancing import heights
from helpers.simulated import danced

from nudes_addon.notation.laban.read.reader import read_laban
from nudes_addon.notation.laban.write.writer import laban_text
from nudes_addon.notation.led.read.reader import read_lbn
from nudes_addon.notation.led.write.writer import lbn_text

WAYS = "forward right-forward right right-back back left-back left left-forward".split()  # noqa: SIM905
LIMBS = "arm arm upper-arm forearm hand palm leg leg thigh shin foot".split()  # noqa: SIM905
TRUNK = ["head", "face", "chest", "torso", "pelvis"]


def random_sign(chance, partner):
    pick = chance.choice
    side, sense = pick(["left", "right", "both"]), pick(["left", "right"])
    way = f"{pick(WAYS)} {pick(['low', 'middle', 'high'])}"
    anywhere = pick([way, way, "place middle", "up", "down"])
    part = pick([f"{side} {pick(LIMBS)}", f"{side} {pick(LIMBS)}", pick(TRUNK)])
    target = pick(
        ["head", "chest", "waist", "left hand", "left shoulder", "left knee", "left foot"]
    )
    step = f"step {side} {anywhere} {pick(['', '', 'long', 'on toe', 'on heel', 'pin back'])}"
    return pick(
        [
            *[step] * 5,
            *[f"{part} {way}"] * 3,
            f"{side} {pick(['arm', 'leg', 'shoulder', 'hip'])} {anywhere}",
            f"{side} leg {anywhere} on {pick(['toe', 'heel', 'sole'])}",
            f"step {pick([f'{side} knee', f'{side} hand', 'hips'])} {anywhere}",
            f"turn {sense} {pick([45, 90, 360])} {pick(['', 'on left'])}",
            pick(["jump", "jump", f"curve {sense} 90", "path back", "somersault back"]),
            f"{part} {pick(['twists', 'rotates'])} {sense} 60",
            f"{part} {pick(['moves', 'faces', 'traces up then', 'draws up then'])} {way}",
            f"{part} {pick(['circles left 200 about', 'swings 100 toward'])} {way}",
            f"{part} {pick(['bent 3', 'stretched', 'normal', 'parallel'])}",
            f"weight {anywhere}",
            f"right {pick(['hand', 'hand', 'foot', 'knee', 'forearm'])} "
            f"{pick(['touches', 'grasps', 'nears', 'bears', 'addresses'])} {target} {partner}",
            f"effort {pick(['light', 'strong sudden', 'free indirect', 'bound direct'])}",
        ]
    ), pick(
        [f"{part} {pick(['fixed', 'held'])}", f"hold {side}", "front 90", "right hand releases"]
    )


def random_score(seed):
    chance, lines = random.Random(seed), ["laban 1", f"tempo {(40, 120, 240)[seed % 3]}"]
    for name in "AB"[: 1 + (seed % 4 == 0)]:
        lines += [f"dancer {name}", *["under-way"] * (seed % 5 == 0), "start"]
        for bar in range(3):
            lines += [f"bar {bar}"] * bool(bar)
            for _ in range(chance.randrange(4 if bar else 0, 9 if bar else 4)):
                sign, instant = random_sign(chance, "of partner" * (seed % 4 == 0))
                words = chance.choice(
                    [f"{sign} for {chance.choice([0.25, 1, 1, 2])}"] * 6 + [instant]
                )
                lines.append(f"{chance.randrange(2, 10) / 2 if bar else ''} {words}")
    return "\n".join(lines)


@pytest.mark.parametrize("seed", range(40))
def test_any_score_dances_and_is_written_back(seed):
    """Such signs keep the solver very busy, so only some of the scores are given to it."""
    motion = danced(text := random_score(seed), is_literal=seed >= 12)
    assert np.isfinite(motion.centres).all() and np.abs(motion.centres).max() < 20_000
    assert heights(motion)[-1] < 30
    score = read_laban(text, "a.laban")
    for again in (read_laban(laban_text(score), "b.laban"), read_lbn(lbn_text(score)[0], "b.lbn")):
        for first, second in zip(score.staffs, again.staffs, strict=True):
            assert {e for e in first.signs if e.kind != "hold"} <= {*second.signs} <= {*first.signs}
