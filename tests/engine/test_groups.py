"""One part for many dancers, and their formations."""

import numpy as np
import pytest
from helpers.dancing import centres
from helpers.floor import deepest_between, hips_of, widest_hold
from helpers.simulated import danced, dancer, heading, on
from helpers.support import EXAMPLES, warnings
from pypdf import PdfReader

from nudes_addon import api
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings


def gaps(places):
    """Between every two dancers, over the floor."""
    apart = np.linalg.norm((places[..., None, :] - places[..., None, :, :])[..., ::2], axis=-1)
    return apart[..., ~np.eye(places.shape[-2], dtype=bool)]


def test_a_canon_is_late_by_its_beats_and_every_second_dancer_is_mirrored():
    motion = danced("group 3 mirrored canon 1\nbar 1\n1 right arm up")
    for number, side in enumerate("rlr"):
        hand = centres(dancer(motion, number), f"{side}hand")[:, 1]
        assert hand[on(motion, number)] < 900 and hand[on(motion, number + 1)] > 1800


def test_dancers_with_one_figure_have_different_colours():
    motion = danced("group 12\nbar 1\n1 head left")
    tops = np.array([dancer(motion, n).colours[0, motion.parts.index("chest")] for n in range(12)])
    differences = np.linalg.norm(tops[:, None] - tops, axis=-1)[~np.eye(12, dtype=bool)]
    assert differences.min() > 25


def test_a_ring_goes_round_with_its_hands_joined_and_all_dance_alike():
    steps = "".join(f"{n} step {'right right' if n % 2 else 'left place'}\n" for n in range(1, 5))
    motion = danced(f"group 5 circle hands joined\nstart\nboth arms side low\nbar 1\n{steps}")
    hips = hips_of(motion)
    radii = np.linalg.norm((hips - hips.mean(axis=1, keepdims=True))[..., ::2], axis=-1)
    assert np.ptp(radii, axis=1).max() < 10 and np.ptp(hips[..., 1], axis=1).max() < 5
    assert radii[-1] == pytest.approx(radii[0], abs=60)
    first = dancer(motion, 0)
    assert heading(first)[-1] - heading(first)[0] < -30
    assert len([touch for touch in motion.touches if touch.other is not None]) == 5
    assert widest_hold(motion) < 5 and deepest_between(motion) < 10


@pytest.mark.parametrize(
    ("first", "second", "across", "deep"),
    [("line", "column", 0, 5), ("column", "pairs", 1, 2), ("circle", "line", 5, 0)],
)
def test_nobody_collides_between_formations(first, second, across, deep):
    """`across` and `deep` count the gaps of the second one."""
    motion = danced(f"group 6 {first}\nbar 1\n1 formation {second} apart 1.9 for 6")
    hips = hips_of(motion)
    assert gaps(hips).min() > 600 and deepest_between(motion) == 0 and not warnings(motion)
    assert np.ptp(hips[-1, :, ::2], axis=0) == pytest.approx((1900 * across, 1900 * deep), abs=40)
    assert hips[-1].mean(axis=0) == pytest.approx(hips[0].mean(axis=0), abs=150)


def test_benesh_and_ballet_words_have_groups_too():
    stave = "benesh 1\ngroup 4 column\nframe\nhold 7\nframe\nformation line apart 1 for 8"
    hips = hips_of(format_of(EXAMPLES / "a.ben").perform(stave, "a.ben", Settings()))
    assert np.ptp(hips[-1, :, ::2], axis=0) == pytest.approx((3000, 0), abs=40)
    words = format_of(EXAMPLES / "a.ballet").perform("group 3\nplié", "a.ballet", Settings())
    assert len(words.dancers) == 3 and np.ptp(hips_of(words)[..., 1], axis=1).max() < 1e-6


def test_a_formation_with_too_little_time_says_how_much_it_needs():
    motion = danced("group 4\nbar 1\n1 formation column")
    assert any(each.line == 5 and "needs `for 4`" in each.message for each in warnings(motion))


@pytest.mark.parametrize(
    ("text", "line", "reason"),
    [
        ("bar 1\n1 formation line", 4, "needs several dancers"),
        ("group 2 circle", 3, "at least 3"),
        ("group 4 column hands joined", 3, "one behind another"),
        ("group 4\nbar 1\n1 formation circle for 4\n2 formation line", 6, "still under way"),
        ("group 201", 3, "200"),
    ],
)
def test_a_group_that_cannot_be_is_refused_with_its_line(text, line, reason):
    with pytest.raises(api.NudesError, match=reason) as refusal:
        danced(text)
    assert refusal.value.line == line


def test_the_ring_dance_takes_under_30_lines():
    assert len((EXAMPLES / "ring.laban").read_text("utf-8").splitlines()) < 30


def test_a_company_is_printed_over_several_pages_with_a_plan_of_each_change(tmp_path):
    staffs = "".join(f"dancer N{n}\nbar 1\n1 step right forward\n" for n in range(7))
    text = f"laban 4\n{staffs}dancer Corps\nat 0 -6\ngroup 3\nbar 3\n1 formation column for 8\n"
    (tmp_path / "a.laban").write_text(text, "utf-8")
    api.convert(tmp_path / "a.laban", tmp_path / "a.pdf")
    pages = [page.extract_text() for page in PdfReader(tmp_path / "a.pdf").pages]
    assert "N0" in pages[0] and "N6" not in pages[0] and "group 3" in "".join(pages)
    assert all(words in pages[-1] for words in ("Bars 1 to 2.", "Bars 3 to 4.", "10: Corps 3"))


@pytest.mark.parametrize("suffix", [".laban", ".lbn"])
def test_the_signs_for_the_floor_and_for_groups_are_written_back(suffix, tmp_path):
    text = (
        "laban 4\ntempo 60\ngroup 2 column mirrored canon 0.5\nbar 1\n1 formation line for 3\n"
        "4 floor kneel for 1.5\nbar 2\n2 step both elbows place for 1.5\n"
    )
    (tmp_path / "a.laban").write_text(text, "utf-8")
    api.convert(tmp_path / "a.laban", tmp_path / f"b{suffix}")
    first, second = (api.read_motion(tmp_path / name) for name in ("a.laban", f"b{suffix}"))
    assert second.centres[-1] == pytest.approx(first.centres[-1], abs=5)
