"""The real LED scores, and the facts that are known of them."""

import re

import numpy as np
import pytest
from helpers.dancing import centres, heights
from helpers.floor import deepest_between, widest_hold
from helpers.scorecard import faults
from helpers.simulated import CORPUS, beats, dancer, facts, holds, landings, on, real
from helpers.support import needs_shared, searched_gap, shape

from nudes_addon import api
from nudes_addon.api.inputs.read import performed
from nudes_addon.notation.stage.settings import Settings

pytestmark = needs_shared
NAMES = sorted(path.name for path in (CORPUS / "lbn").glob("*.lbn"))
NOTHING_TO_DANCE = {"new.lbn": "no staff", "leg_gestures.lbn": "no movement signs"}
DANCED = [name for name in NAMES if name not in NOTHING_TO_DANCE]
# With her hands clasped before her shins, the dancer has to swing a leg through them.
FALLING_SHORT = {"suryanamaskar.lbn": {"overlap"}}
# A knee snaps a little in a hurried step, at this many frames a second and not at 24.
FALLING_SHORT |= {"barn.lbn": {"jump"}, "kau1.lbn": {"jump"}}
SIGN = re.compile(r"(?m)^(?:Dirn|Volm|Limb|Pins|Rotn|Face|Area|Misc|Ways|Keys +(?:[2-9]|\d\d))\b")


def refused(name):
    return [each for each in real(name).notices if " is not danced (" in each.message]


def uncorrected(path):
    return performed(path, Settings(is_literal=True)).centres


@pytest.mark.parametrize("name", DANCED)
def test_it_dances_by_the_scorecard_and_converts_both_ways(name, tmp_path):
    motion = real(name)
    assert np.isfinite(motion.centres).all()
    assert -2 < heights(motion).min() < 0.1
    assert faults(motion).keys() <= FALLING_SHORT.get(name, set())
    api.convert(CORPUS / "lbn" / name, tmp_path / "typed.laban")
    api.convert(tmp_path / "typed.laban", tmp_path / "drawn.lbn")
    # The same guide gets the same corrections, so the copies need not wait for the solver.
    guide = uncorrected(CORPUS / "lbn" / name)
    for copy in ("typed.laban", "drawn.lbn"):
        assert np.abs(uncorrected(tmp_path / copy) - guide).max() < 0.01


@pytest.mark.parametrize(("name", "reason"), NOTHING_TO_DANCE.items())
def test_one_with_nothing_to_dance_says_so(name, reason):
    with pytest.raises(api.NudesError, match=f"{name}: .*{reason}"):
        real(name)


def test_most_signs_are_acted_on_and_the_rest_are_listed():
    total = sum(len(SIGN.findall((CORPUS / "lbn" / name).read_text())) for name in NAMES)
    left = [(name, notice) for name in DANCED for notice in refused(name)]
    assert len(NAMES) == 66 and len(left) < 0.01 * total
    for name, notice in left:
        assert re.search(r"\((staff \d, )?bar \d+, column [+-]\d+\)", notice.message)
        line = (CORPUS / "lbn" / name).read_text().split("\n")[notice.line - 1]
        assert line.split()[:2] == notice.message.split()[:2]


@pytest.mark.parametrize("fact", facts(), ids=lambda fact: "-".join(list(fact.values())[:6]))
def test_the_fact_holds(fact):
    assert holds(fact)


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("l1_v3.lbn", "merge conflict"),
        ("kneesupport.lbn", "a starting position, and no movement"),
        ("test_v2.lbn", "staff 2 is empty"),
        ("jump1.lbn", "danced as a jump"),
        ("floor_paths.lbn", "to reach this front"),
    ],
)
def test_each_decision_is_told(name, told):
    assert any(told in notice.message for notice in real(name).notices)


def test_the_barn_dance_is_danced_twice():
    sides = [side for beat, side in landings(dancer(real("barn.lbn")))]
    assert sides[: len(sides) // 2] == sides[len(sides) // 2 :]
    assert 64 < beats(real("barn.lbn"))[-1] < 66


@pytest.mark.parametrize("beat", [0, 2, 5, 14, 17, 21, 22.5, 25, 28, 30, 33, 47, 55, 63])
def test_the_couple_keep_their_holds(beat):
    motion = real("barn.lbn")
    for pair in (("lhand", "rhand.2"), ("rhand", "chest.2"), ("lhand.2", "ruarm")):
        assert abs(searched_gap(*(shape(motion, part, on(motion, beat)) for part in pair))) < 10


def test_the_couple_let_go_for_their_solo_turns():
    motion = real("barn.lbn")
    apart = np.linalg.norm(centres(motion, "lhand") - centres(motion, "rhand.2"), axis=1)
    assert apart[on(motion, 9)] > 500


def test_the_couple_do_not_walk_through_each_other():
    def kind(part):
        return "arm" if re.match(r".(hand|thumb|.arm|sleeve)", part) else "body"

    between = [
        event
        for event in api.collisions(real("barn.lbn"))
        if event.parts[0].endswith(".2") != event.parts[1].endswith(".2")
    ]
    assert not [event for event in between if {*map(kind, event.parts)} == {"body"}]


def test_the_barn_dancers_keep_their_holds_and_go_round_each_other():
    barn = real("barn.lbn")
    assert widest_hold(barn) < 5 and deepest_between(barn) < 10
