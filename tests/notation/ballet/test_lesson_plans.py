"""The loose ways in which a lesson plan is typed. Each is set against plain words for the same."""

import pytest
from helpers.ballet import danced, endings, exercise, signs
from helpers.scorecard import faults

from nudes_addon.notation.steps.spelling import spellings_in


def stances(text):
    return [(stance.feet, stance.way, stance.front) for _, _, stance in endings(text)]


@pytest.mark.parametrize(
    ("loose", "plain"),
    [
        ("sauté (1-2), changement (3), sauté (4)", "1-2 sauté; 3 changement; 4 sauté"),
        ("sauté 1, changement 2; sauté 3, sauté 4", "1: sauté; 2: changement; 3: sauté; 4: sauté"),
        ("1: tendu side, 2 close", "1: tendu side; 2: close"),
        ("1 2 tendu; 3 4 plié", "1-2 tendu; 3-4 plié"),
        ("tendu, plié (8 counts)", "1-8 tendu, plié"),
        ("tendu, plié - 8 cts", "1-8 tendu, plié"),
        ("tendu (4); plié (4)", "1-4 tendu; 5-8 plié"),
        ("3 tendus, 4 counts each", "1-12 3 tendus"),
        ("3 frappés, hold 4", "3 frappés, hold"),
        ("2 demis, 1 grand", "2 demi-pliés, grand plié"),
        ("plié; double en dehors", "plié; double pirouette en dehors"),
        ("Frappés; 2 singles front, 1 double", "2 frappés devant, double frappé"),
        ("Slow 3/4, stand in 1st; 2 pliés", "3/4 slow; Start: first; 2 pliés"),
        ("9. Sautés; March; Stand in 1st; 2 sautés", "Sautés; March; Start: first; 2 sautés"),
        ("Leaps; Waltz, from the corner; Start: first; jeté", "Leaps; Waltz; Start: first; jeté"),
        ("plié, stepping forward", "plié, step forward"),
        ("2 tendus front, plié, 2 side", "2 tendus front, plié, 2 tendus side"),
        ("4 tendus front; plié; 4 back, plié", "4 tendus front; plié; 4 tendus R back, plié"),
        (
            "Start: first; 3 ronds de jambe en dehors, close, plié, 3 en dedans",
            "Start: first; 3 ronds de jambe en dehors, close, plié, 3 ronds de jambe en dedans",
        ),
        ("tendu front, 3 frappés, 2 side", "tendu front, 3 frappés, 2 frappés side"),
        ("tendu L front", "tendu devant with the left leg"),
        ("tendu side with the back foot", "tendu side with the left leg"),
        ("pas de bourrée back, side, front", "pas de bourrée dessous"),
        ("sissonne fermée back", "sissonne fermée en arrière"),
        ("step R, tour jeté", "tour jeté with the right leg"),
        ("tendu, plié; close and reverse", "tendu, plié; close; reverse"),
    ],
)
def test_it_is_danced_as_the_plain_words_are(loose, plain):
    assert signs(loose) == signs(plain)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("dégagé side, 2 piqués", ["dégagé", "battement piqué"]),
        ("plié, piqué arabesque", ["plié", "piqué"]),
        ("arabesque, fondu", ["arabesque", "melt on one leg"]),
        ("2 fondus", ["fondu"]),
        ("chassé, close", ["chassé à terre", "close"]),
        ("chassé, grand jeté", ["chassé", "grand jeté"]),
        ("3 frappés; close 5th back", ["frappé", "close"]),
    ],
)
def test_a_word_of_two_meanings_goes_by_the_steps_beside_it(text, steps):
    assert [step for step, _, _ in endings(text)] == steps


@pytest.mark.parametrize(
    ("first_line", "metre"),
    [
        ("Rond de jambe à terre (3/4)", (3, 4)),
        ("Centre practice 2/4", (2, 4)),
        ("Waltz from the corner", (3, 4)),
        ("pirouettes from 4th", None),
        ("Révérence", None),
    ],
)
def test_a_title_may_name_a_step_and_the_music(first_line, metre):
    read = exercise(f"{first_line}; 2 pliés; rise")
    assert (read.header.title, read.header.metre) == (first_line, metre)
    assert [each.step for each in read.danced] == ["plié", "rise"]


def test_a_start_may_take_two_lines():
    ((step, _, stance),) = endings("1st position; left hand on the barre; tendu")
    assert (step, stance.feet, stance.facing) == ("tendu", "first", 6)


def test_a_leg_stays_open_for_words_that_go_on_with_it():
    ways = [way for _, way, _ in stances("tendu devant en fondu, carry to 2nd and straighten")]
    assert ways == ["front", "side", "side"]
    assert stances("retiré, développé side, hold")[0][0] == "retiré"


def test_an_echappe_closes_unless_its_close_is_written():
    assert [each[0] for each in stances("échappé to 2nd, jump to 5th")] == ["second", "fifth"]
    assert stances("échappé; 2 sautés in 2nd")[0][0] == "fifth"


def test_two_each_way_en_croix_bring_the_foot_home():
    assert stances("2 tendus en croix") == [("fifth", "", "right")]


def test_a_balance_takes_one_bar_of_a_waltz():
    assert [count for _, count, _ in endings("3/4, tempo 150; balancé right, balancé left")] == [
        1,
        2,
    ]


@pytest.mark.parametrize(
    "text", ["coupé; piqué turn", "glissade; hold", "2/4, tempo 104; glissade, jeté"]
)
def test_a_foot_neither_snaps_out_of_a_plie_nor_leaps_to_its_step(text):
    assert not faults(danced(text))


def test_a_table_gives_each_choice():
    assert spellings_in("a {b|} {c|d}, e; f") == ["a b c", "a b d", "a c", "a d", "e, f"]
