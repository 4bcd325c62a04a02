import pytest
from helpers.inputs.bad_scripts import BAD, FIRST_LINE
from helpers.support import ARM
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from nudes_addon import api
from nudes_addon.notation.nudes.grammar import KEYWORDS


@pytest.mark.parametrize("case", BAD)
def test_bad_scripts_get_one_line_with_the_place(script, case):
    lines, offset, says = BAD[case]
    path = script(ARM + lines)
    with pytest.raises(api.NudesError) as caught:
        api.read_motion(path)
    line = caught.value.line if offset is None else FIRST_LINE + offset
    assert line >= FIRST_LINE
    assert str(caught.value).startswith(f"{path}:{line}: ")
    assert says in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("content", "says"),
    [(b"", "no ellipsoid"), (ARM.encode("utf-16"), "UTF-8"), (b"*" * 8_000_001, "limit")],
    ids=["empty", "utf-16", "huge"],
)
def test_unusable_files(perform, content, says):
    with pytest.raises(api.NudesError, match=says):
        perform(content)


def test_missing_file_and_folder(tmp_path):
    with pytest.raises(api.NudesError, match=r"absent\.n: cannot read"):
        api.read_motion(tmp_path / "absent.n")
    with pytest.raises(api.NudesError, match="not a file"):
        api.read_motion(tmp_path)


words = st.sampled_from(
    [
        "fore",
        "upper",
        "trunk",
        "elbow",
        "body",
        "world",
        "every",
        "x",
        "y",
        "v",
        "0",
        "1",
        "-2",
        "90",
        "0.5",
    ]
)
lines = st.tuples(st.sampled_from(KEYWORDS), st.lists(words, max_size=7))


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(st.lists(lines, min_size=1, max_size=2))
def test_jumbled_lines_give_a_motion_or_our_error(perform, jumble):
    text = "".join(f"linear 0 2 {keyword} {' '.join(rest)}\n" for keyword, rest in jumble)
    try:
        assert perform(f"{ARM}variables 1 v\n{text}").parts == ("upper", "trunk", "fore")
    except api.NudesError as error:
        assert error.line >= FIRST_LINE
