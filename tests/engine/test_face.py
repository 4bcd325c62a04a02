"""Presets, speech and the timeline that adds them together."""

import numpy as np
import pytest

from nudes_addon.engine.face import presets
from nudes_addon.engine.face.actions import ACTIONS, action_of
from nudes_addon.engine.face.pronunciation import pronounced
from nudes_addon.engine.face.speech import RHUBARB, read_table, spoken
from nudes_addon.engine.face.timeline import Emotion, Timeline
from nudes_addon.engine.face.vocabulary import expression_names, unknown_words
from nudes_addon.problems import NudesError


def weights(rate=24, **layers):
    """By action and frame, from frame 0."""
    found = Timeline(np.arange(200.0), rate, **layers).weights()
    return dict(zip(ACTIONS, found.T, strict=True))


def test_the_bundled_presets_are_all_there_and_differ():
    assert set(expression_names()) == {"joy", "sadness", "anger", "fear", "surprise", "disgust"}
    assert set(RHUBARB.values()) <= set(presets.preset_paths("mouths"))
    every = [presets.preset(k, name) for k in presets.SUFFIXES for name in presets.preset_paths(k)]
    assert len({str(sorted(each.items())) for each in every}) == len(every)


def test_a_preset_names_one_side_or_both(script):
    path = script("* A wink\r\nFace 1\r\nmouthsmile 0.5 * both\r\nmouthSmileLeft\t1\r\n")
    read = presets.read_preset(path)
    assert read == {"mouthSmileLeft": 1, "mouthSmileRight": 0.5}
    assert presets.read_preset(script(presets.preset_text(read))) == read


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("", ":1: .*begins with"),
        ("face 2", ":1: .*newer"),
        ("face 1\njawOpn 1", ":2: .*jawOpen"),
        ("face 1\n\njawOpen 1.5", ":3: .*from 0 to 1"),
        ("face 1\njawOpen nan", ":2: .*from 0 to 1"),
        ("face 1\njawOpen", ":2: .*one weight"),
    ],
)
def test_a_bad_preset_is_refused_by_line(script, text, told):
    with pytest.raises(NudesError, match=f"a.mouth{told}"):
        presets.read_preset(script(text, "a.mouth"))


@pytest.mark.parametrize(
    ("key", "action"),
    [
        ("JawOpen", "jawOpen"),
        ("blendShape1.eyeBlinkLeft", "eyeBlinkLeft"),
        ("eyeBlink_L", "eyeBlinkLeft"),
        ("Mouth_Smile.R", "mouthSmileRight"),
        ("jawOpen_corrective", None),
    ],
)
def test_a_shape_key_is_known_as_exporters_spell_it(key, action):
    assert action_of(key) == action


def test_a_sentence_becomes_shapes():
    assert spoken("Move, Bob!").shapes == [
        *("closed", "puckered", "teeth-on-lip", "rest"),
        *("closed", "wide", "closed"),
    ]


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("21st", "twenty first"),
        ("$1,200", "one thousand two hundred dollars"),
        ("-3.5%", "minus three point five percent"),
        ("in 1984", "in nineteen eighty four"),
        ("Café isn\u2019t", "cafe isn't"),
    ],
)
def test_numbers_and_signs_are_said_as_words(written, said):
    assert " ".join(word.text for word in pronounced(written)) == said
    assert not unknown_words(written)


def test_an_unknown_word_is_guessed_from_its_spelling():
    assert unknown_words("The moobaph and the moobaph") == ["moobaph"]
    assert spoken("moobaph").shapes == ["closed", "puckered", "closed", "wide", "teeth-on-lip"]


def test_a_table_gives_times_and_shapes(script):
    speech = read_table(script('0.00\tX\r\n0.25\t"A"\r\n\r\n0.5 d\r\n1\tX\r\n', "a.tsv"))
    assert speech == ([0, 0.25, 0.5, 1], ["rest", "closed", "wide"])


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ("0.1\tA", "earlier"),
        ("1\tQ", "unknown shape"),
        ("1,5\tA", "expected a time"),
        ("1", "expected a time"),
        ("inf\tA", "not from 0"),
    ],
)
def test_a_bad_table_is_refused_by_line(script, line, told):
    with pytest.raises(NudesError, match=f"a.tsv:2: .*{told}"):
        read_table(script(f"0.5\tB\n{line}\n", "a.tsv"))


def test_an_emotion_has_attack_hold_and_release():
    brow = weights(emotions=[Emotion({"browInnerUp": 0.8}, 10, 6, 20, 10)])["browInnerUp"]
    assert brow[[10, 13, 16, 36, 41, 46]] == pytest.approx([0, 0.4, 0.8, 0.8, 0.4, 0])
    assert (np.diff(brow[10:17]) > 0).all() and (np.diff(brow[36:47]) < 0).all()


@pytest.mark.parametrize("rate", [8, 24, 60])
def test_each_m_b_and_p_shuts_the_jaw_in_some_frame(rate):
    gape = Emotion({"jawOpen": 1}, 0, 0, 199, 0)
    speech = spoken("a baby mapper")
    jaw = weights(rate, emotions=[gape], speeches=[(10.3, speech)])["jawOpen"]
    edges = 10.3 + rate * np.array(speech.times)
    shut = [n for n, shape in enumerate(speech.shapes) if shape == "closed"]
    assert len(shut) == 4
    for n in shut:
        assert jaw[round(edges[n]) : round(edges[n + 1]) + 1].min() == 0


def test_mouth_shapes_blend():
    jaw = weights(120, speeches=[(20, spoken("ah ooh"))])["jawOpen"]
    assert jaw.max() > 0.7 and np.abs(np.diff(jaw)).max() < 0.15
