"""What a teacher types: the header, the counts, the repeats, and all that can go wrong."""

import random

import pytest
from helpers.ballet import endings, exercise, signs
from helpers.support import EXAMPLES

from nudes_addon import api
from nudes_addon.files import read_text
from nudes_addon.notation.ballet.read import read_exercise
from nudes_addon.notation.steps.data.library import built_in_steps
from nudes_addon.notation.steps.data.step_file import read_step
from nudes_addon.notation.steps.vocabulary import modifiers
from nudes_addon.problems import NudesError

ALLEGRO = (
    "Little jumps; 2/4, tempo 104; Start: 5th, right foot back; &1 glissade derrière; "
    "&2 assemblé dessus; 3-4 2 changements; 5-6 échappé sauté changé; 7-8 pas de bourrée dessous"
)
OWN_STEP = "step 1\nname wave\nalso hello\n1 arm fifth, leg side 45\nthen 2 close back\n"


def counts(text):
    return [round(count, 3) for _, count, _ in endings(text)]


def fronts(text):
    return "".join(stance.front[:1] or "-" for _, _, stance in endings(text))


def error_of(text):
    with pytest.raises(NudesError) as caught:
        exercise(text)
    return caught.value


def messages(text):
    return " ".join(notice.message for notice in exercise(text).score.notices)


def test_the_foot_follows_from_where_the_last_step_ended():
    read = exercise(ALLEGRO)
    assert (read.header.title, read.header.metre, read.header.tempo) == (
        "Little jumps",
        (2, 4),
        104,
    )
    assert counts(ALLEGRO) == [1, 2, 4, 6, 8]
    assert fronts(f"{ALLEGRO}; Repeat other side") == "lrrlr" + "rllrl"


@pytest.mark.parametrize(
    "spellings",
    [
        (
            "2 dégagés à la seconde",
            "2 DEGAGES A LA SECONDE",
            "degage á la seconde x2",
            "two dégagé side",
        ),
        ("fondu devant", "fondue front", "battement fondu to the front", "fondu  en  avant."),
        ("2 sissonnes fermées", "sissones twice", "sissonne closed, twice"),
        ("assemblé dessus", "assemble over", "Assemble\u0301 dessus * light"),
        (
            "Start: fifth, left foot front; sauté",
            "Begin in 5th, R foot back; jump",
            "stand 5th L front; saute",
        ),
        ("tendu en croix", "tendu front, side, back, side", "tendu devant; repeat en croix"),
        (
            "glissade, assemblé, glissade, assemblé",
            "glissade assemblé x2",
            "(glissade, assemblé) twice",
        ),
        ("1-2 plié; 3-4 rise", "1–2: plié; 3 - 4. rise", "counts 1 to 2 plié; (3,4) rise"),  # noqa: RUF001
        ("time 6/8; tempo 80; plié", "6/8, 80 bpm; plié", "ballet 1; 6/8 | tempo: 80; plié"),
    ],
)
def test_these_all_say_the_same(spellings):
    first, *others = map(signs, spellings)
    assert all(each == first for each in others)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("& plié; 1 sauté; &a2 glissade", [0.5, 1, 2]),
        ("1. tendu; 2. close; 3-4 plié; 1-4 grand plié", [1, 2, 4, 8]),
        ("1 plié; 3 rise; 5 hold", [2, 4, 5]),
        ("1-4 retiré, hold; 5-8 close, plié for 3 counts", [1, 4, 5, 8]),
        ("tendu; sauté; tempo 140; grand plié", [2, 3, 11]),
        ("1-8 port de bras; 9-16 repeat", [8, 16]),
    ],
)
def test_each_step_ends_on_its_count(text, expected):
    assert counts(text) == expected


def test_a_count_may_be_longer_than_a_beat():
    assert exercise("3/4, tempo 90, 2 counts = 1 bar; 1-2 plié").danced[0].end == 3
    assert "a count is taken as a bar" in messages("3/4, tempo 150; 1-2 plié")


def test_repeats_and_phrases_are_written_out():
    assert len(endings("sauté, changement; repeat 3 more times")) == 8
    assert fronts("Phrase A: changement, sauté; A; soubresaut; A x2") == "lll" + "rrll"
    assert signs("tendu devant; repeat to the side") == signs("tendu devant; tendu side")
    assert signs("assemblé dessus; reverse") == signs("assemblé dessus; assemblé dessous")
    assert signs("tendu devant; reverse") == signs("tendu devant; tendu derrière")


def test_at_the_barre_the_outside_leg_works_and_the_other_side_turns_round():
    found = endings("Start: left hand on the barre; développé back, hold; close; second side")
    assert [stance.weight for _, _, stance in found] == [
        "left",
        "left",
        "both",
        "right",
        "right",
        "both",
    ]
    assert (found[0][2].facing - found[3][2].facing) % 8 == 4


@pytest.mark.parametrize(
    ("school", "corner", "is_off_floor"),
    [("RAD", 6, False), ("Cecchetti", 1, False), ("Vaganova", 2, True)],
)
def test_the_schools_differ(school, corner, is_off_floor):
    (_, _, stance), _ = endings(f"school {school}; Start: corner {corner}; dégagé side, hold")
    assert (stance.facing, stance.feet == "low") == (1, is_off_floor)


def test_small_links_are_put_in():
    assert fronts("Start: second; changement") == "l"
    assert endings("plié in second")[0][2].feet == "second"
    assert endings("tendu side; sauté")[0][2].level == "plié"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("plié; glisdae", 2, "'glissade'"),
        ("plié; pas de chta", 2, "'pas de chat'"),
        ("arabesque; changement", 2, "the weight is on the right foot, with the left raised"),
        ("jeté; entrechat quatre", 2, "the weight is on the left foot"),
        ("glissade derrière with the right foot", 1, "in fifth with the right in front"),
        ("1-4 plié; 3-6 rise", 2, "begins on 3, but the line before ends on 4"),
        ("1-2 16 changements", 1, "needs about"),
        ("1-4 plié for 3 counts, rise for 3 counts", 1, "this has 4, and its steps are given 6"),
        ("changement dessus", 1, "cannot be danced 'dessus'"),
        ("ballet 2; plié", 1, "newer release"),
        ("plié; repeat 99999 more times", 2, "over the limit"),
        ("plié; tendu x 300 x 300", 2, "over the limit"),
        ("benesh 1; frame", 1, "rename the file"),
        ("* nothing", 1, "no steps"),
    ],
)
def test_an_error_names_its_line_and_its_cause(text, line, words):
    error = error_of(text)
    assert error.line == line and words in error.message


def test_all_unknown_words_are_told_of_at_once():
    assert [each.line for each in error_of("plié; blah; rise; wibble").others] == [4]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1-2 plié; 5-6 rise", "nothing is written for counts 3 to 4"),
        ("1. plié; 2 changements", "could be a count or how many"),
        ("phrase a: plié; rise", "never danced"),
        ("Monday group; plié", "is taken as the title"),
    ],
)
def test_nothing_is_skipped_or_guessed_in_silence(text, words):
    assert words in messages(text)


def test_a_users_own_step_is_called_from_the_folder_beside_the_score(script):
    script(OWN_STEP, "steps/Wave.step")
    path = script("hello left\n", "own.ballet")
    last = read_exercise(path.read_text(), str(path)).score.frames[-1].position
    assert (last.limbs["larm"].end.y, last.limbs["lleg"].closed.side) == (4.75, "r")


def test_a_fault_in_a_step_file_names_that_file(script):
    script(OWN_STEP.replace("arm fifth", "arm fith"), "steps/wave.step")
    with pytest.raises(NudesError, match=r"wave\.step:4: unknown position 'arm-fith'.*'arm-fifth'"):
        api.read_motion(script("plié\n", "own.ballet"))


def test_a_file_saved_by_windows_reads_the_same(script):
    text = (EXAMPLES / "class/10-petit-allegro.ballet").read_text("utf-8")
    path = script(b"\xef\xbb\xbf" + text.replace("\n", " \r\n\r\n").upper().encode(), "a.ballet")
    assert signs(read_text(path)) == signs(text)


def test_any_jumble_of_terms_is_read_or_refused_with_a_line():
    choose = random.Random(0).choice
    steps = [step.name for step in built_in_steps()]
    words = [spelling for spelling, _ in modifiers()] + ["2", "x3", "repeat", "arms", "close"] * 20
    openings = ["", "", "", "1-4", "5-8", "&1", "2", "Start:", "repeat", "phrase a:"]
    for _ in range(400):
        lines = [
            " ".join(
                [
                    choose(openings),
                    *(choose(choose([steps, words])) for _ in range(choose([1, 2, 3]))),
                ]
            )
            for _ in range(choose([1, 2, 3]))
        ]
        try:
            assert read_exercise("\n".join(lines), "a.ballet").score.frames
        except NudesError as error:
            assert 1 <= error.line <= len(lines), lines


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("laban 1", r"wave.step:1: a step begins with `step 1`"),
        ("name wave", r"wave.step:1: a step begins with `step 1`"),
        (f"{OWN_STEP}frame", r"wave.step:6: .*frame"),
    ],
)
def test_a_step_in_the_words_of_another_format_is_refused_at_its_line(text, said):
    with pytest.raises(NudesError, match=said):
        read_step(text, "wave.step", ())
