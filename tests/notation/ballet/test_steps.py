"""The facts of each step, measured on the figure. She begins in fifth, right foot in front."""

from itertools import islice

import numpy as np
import pytest
from helpers.ballet import danced, exercise, pairs, signs
from helpers.dancing import axes, flexion, foot_roles, heights, joints, tips
from helpers.scorecard import faults
from helpers.support import EXAMPLES, ROOT

from nudes_addon.geometry.arrays import runs_of
from nudes_addon.notation.ballet.read import read_exercise
from nudes_addon.notation.steps.data.library import built_in_steps
from nudes_addon.problems import NudesError

STEPS = built_in_steps()
UP = 1  # Millimetres above the floor.


def is_up(motion, side):
    return heights(motion, *foot_roles(motion, side)) > UP


def flights(motion):
    return list(runs_of(is_up(motion, "l") & is_up(motion, "r")))


def turned(motion):
    """Degrees to the right, by sample."""
    forward = axes(motion, "pelvis")[:, :, 2]
    return np.degrees(np.unwrap(np.arctan2(forward[:, 0], forward[:, 2])))


def own(motion, vectors):
    """As (right, up, forward) of the dancer."""
    yaws = np.radians(turned(motion))
    x, y, z = vectors.T
    return np.column_stack(
        [x * np.cos(yaws) - z * np.sin(yaws), y, x * np.sin(yaws) + z * np.cos(yaws)]
    )


def in_front(motion, row=-1):
    _, _, ahead = own(motion, joints(motion, "rankle") - joints(motion, "lankle"))[row]
    assert abs(ahead) > 40
    return "r" if ahead > 0 else "l"


def travel(motion):
    middle = (joints(motion, "lhip") + joints(motion, "rhip")) / 2
    return (middle[-1] - middle[0])[::2]


def first_to_leave(motion):
    return min("lr", key=lambda side: np.argmax(heights(motion, *foot_roles(motion, side)) > 15))


def ways(motion, side):
    """Where that foot points, each time that it is far out."""
    x, _, z = own(motion, tips(motion, side) - joints(motion, f"{side}hip")).T
    names = np.select([z > 330, z < -330, abs(x) > 330], ["front", "back", "side"], "")
    return [
        str(name) for name, last in zip(names, ["", *names], strict=False) if name not in ("", last)
    ]


@pytest.mark.parametrize(
    ("words", "front"),
    [
        *(("sauté", "r"), ("soubresaut", "r"), ("entrechat quatre", "r")),
        *(("changement", "l"), ("royale", "l"), ("entrechat six", "l")),
    ],
)
def test_a_jump_in_fifth_is_one_flight(words, front):
    motion = danced(words)
    assert (len(flights(motion)), in_front(motion)) == (1, front)


@pytest.mark.parametrize(("words", "changes"), [("entrechat quatre", 2), ("entrechat six", 3)])
def test_the_legs_change_in_the_air_in_an_entrechat(words, changes):
    motion = danced(words)
    ahead = (joints(motion, "rankle") - joints(motion, "lankle"))[:, 2]
    assert np.count_nonzero(np.diff(np.sign(ahead[abs(ahead) > 15]))) == changes


@pytest.mark.parametrize(("words", "front"), [("échappé sauté", "r"), ("échappé changé", "l")])
def test_an_echappe_lands_in_second_and_then_in_fifth(words, front):
    motion = danced(words)
    (_, opened), (_, closed) = flights(motion)
    widths = (joints(motion, "rankle") - joints(motion, "lankle"))[:, 0]
    assert widths[opened] > 350 > 200 > abs(widths[closed])
    assert in_front(motion) == front


@pytest.mark.parametrize(
    ("form", "first", "front"),
    [("derrière", "l", "r"), ("dessus", "l", "l"), ("devant", "r", "r"), ("dessous", "r", "l")],
)
def test_a_glissade_goes_the_way_of_the_foot_that_begins_it(form, first, front):
    motion = danced(f"glissade {form}")
    assert travel(motion)[0] * (1 if first == "r" else -1) > 300
    assert (first_to_leave(motion), in_front(motion)) == (first, front)


@pytest.mark.parametrize(("form", "brushed"), [("dessus", "l"), ("dessous", "r")])
def test_an_assemble_brushes_to_the_side_and_lands_on_both_feet(form, brushed):
    motion = danced(f"assemblé {form}")
    ((_, landing),) = flights(motion)
    assert ways(motion, brushed) == ["side"]
    assert not is_up(motion, "l")[landing + 1] and not is_up(motion, "r")[landing + 1]
    assert in_front(motion) == "l"


def test_a_jete_lands_on_the_brushed_foot_with_the_other_behind_its_ankle():
    motion = danced("jeté")
    assert ways(motion, "l") == ["side"]
    assert is_up(motion, "r")[-1] and not is_up(motion, "l")[-1]
    gap = (tips(motion, "r") - joints(motion, "lankle"))[-1]
    assert np.linalg.norm(gap) < 170 and gap[2] < 0


def test_a_sissonne_fermee_goes_from_two_feet_to_one_and_closes():
    motion = danced("sissonne fermée en avant")
    ((take_off, landing),) = flights(motion)
    assert not is_up(motion, "l")[take_off - 2] and not is_up(motion, "r")[take_off - 2]
    assert is_up(motion, "l")[landing] and not is_up(motion, "r")[landing]
    assert travel(motion)[1] > 300
    assert in_front(motion) == "r" and not is_up(motion, "l")[-1]


def test_a_pas_de_bourree_dessous_steps_behind_side_and_front():
    motion = danced("pas de bourrée dessous")
    landings = sorted((stop, side) for side in "lr" for _, stop in runs_of(is_up(motion, side)))
    (behind, _), (aside, _), (front, _) = landings
    assert [side for _, side in landings] == ["l", "r", "l"]
    assert (in_front(motion, behind), in_front(motion, front)) == ("r", "l")
    assert (joints(motion, "rankle") - joints(motion, "lankle"))[aside, 0] > 200


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("rond de jambe en dehors", ["front", "side", "back"]),
        ("tendu en croix", ["front", "side", "back", "side"]),
        ("Start: first; rond de jambe en dedans", ["back", "side", "front"]),
    ],
)
def test_the_right_leg_points_each_way_in_turn(words, expected):
    assert ways(danced(words), "r") == expected


@pytest.mark.parametrize(
    ("words", "degrees"),
    [
        ("pirouette en dehors on the left leg", 360),
        ("pirouette en dedans on the left leg", -360),
        ("double pirouette", 720),
    ],
)
def test_a_pirouette_turns_on_a_straight_left_leg(words, degrees):
    motion = danced(words)
    yaws = turned(motion)
    half_way = np.abs(yaws - degrees / 2).argmin()
    assert yaws[-1] == pytest.approx(degrees, abs=8)
    assert flexion(motion, "lleg")[half_way] < 10 < 100 < flexion(motion, "rleg")[half_way]


def test_a_detourne_turns_toward_the_back_foot_with_both_feet_down():
    motion = danced("détourné")
    assert turned(motion)[-1] == pytest.approx(-360, abs=8)
    assert in_front(motion) == "l"
    assert not is_up(motion, "l").any() and not is_up(motion, "r").any()


def test_a_tour_en_l_air_turns_to_the_right_in_one_flight():
    motion = danced("tour en l'air")
    ((take_off, landing),) = flights(motion)
    assert turned(motion)[landing] - turned(motion)[take_off] > 320


def test_both_feet_slide_out_in_an_echappe_releve():
    motion = danced("échappé relevé")
    for side, sign in (("l", -1), ("r", 1)):
        assert not is_up(motion, side).any()
        assert (sign * joints(motion, f"{side}ankle")[:, 0]).max() > 150


@pytest.mark.parametrize(("words", "degrees"), [("croisé", -45), ("effacé", 45)])
def test_she_faces_a_front_corner(words, degrees):
    assert turned(danced(f"Start: {words}; hold"))[0] == pytest.approx(degrees, abs=1)


def test_an_arm_passes_through_first_from_low_to_high():
    motion = danced("Start: arms demi-seconde; arms fifth")
    hand = joints(motion, "rwrist") - joints(motion, "rshldr")
    x, _, z = hand[np.abs(hand[:, 1] + 100).argmin()]
    assert z > 400 and x < 50


def test_the_hands_stay_clear_of_the_thighs_in_a_plie():
    assert "overlap" not in faults(danced("Start: first; demi-plié, grand plié"))


def mirrored(position):
    limbs = position.limbs
    ends = {name: limbs[{"l": "r", "r": "l"}[name[0]] + name[1:]].end for name in limbs}
    return {name: end and (end.depth, -end.x + 0.0, end.y) for name, end in ends.items()}


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
def test_every_step_reads_without_a_warning_and_alike_on_the_other_side(step):
    text = step.example or step.name
    assert not exercise(text).score.notices
    if "; " in text:
        return
    other = signs(f"Start: left front; phrase x: {text}; x other side")
    for (beat, position, _, turn, _), (other_beat, twin, _, other_turn, _) in zip(
        signs(text), other, strict=True
    ):
        ends = {name: limb.end and tuple(limb.end) for name, limb in twin.limbs.items()}
        assert (beat, mirrored(position), turn) == (other_beat, ends, -other_turn)


def test_every_form_of_every_step_can_be_asked_for():
    """From one of a few stances, as some forms go on from an open leg."""
    openings = ("hold", "développé devant, hold", "arabesque", "jeté", "Start: first")
    for step in STEPS:
        for words in {" ".join(word.name for word in form.words) for form in step.forms} - {""}:
            errors = []
            for opening in openings:
                try:
                    assert exercise(f"{opening}; {step.name} {words}").danced[-1].end > 0
                    break
                except NudesError as error:
                    errors.append(error.message)
            assert len(errors) < len(openings), errors


def test_steps_that_can_follow_each_other_join_truly():
    """`scripts/benchmark pairs` tells how many of a larger sample pass the whole scorecard."""
    found = {text: faults(danced(text)) for text in islice(pairs(0), 24)}
    assert not [text for text, each in found.items() if each.keys() & {"limit", "slide", "sink"}]
    assert sum(not each for each in found.values()) >= 20, found


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("class/*")), ids=lambda path: path.stem)
def test_an_exercise_of_the_class_is_short_and_reads_without_a_warning(path):
    text = path.read_text("utf-8")
    notices = read_exercise(text, str(path)).score.notices
    assert len(text.splitlines()) <= 12 and not any(each.is_warning for each in notices)


def test_the_glossary_has_each_step_as_its_preset_tells_it():
    glossary = (ROOT / "docs/glossary.md").read_text("utf-8")
    assert glossary.count("\n### ") == len(STEPS)
    assert all(f"### {step.name}\n\n{step.about}" in glossary for step in STEPS)
