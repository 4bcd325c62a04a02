"""When an output may replace a file, and what survives if it does."""

import json
import os
import stat
from xml.etree import ElementTree

import pytest
from helpers.dancing import score
from helpers.support import BALLS, FIGURES

from nudes_addon import api
from nudes_addon.cli import main

DANCE = score("", "rhand level 2 3")
LONG = score(*["rhand level 2 3", "rhand level 3 2"] * 60, header="tempo 1000")
SCORES = [".ben", ".laban", ".lbn", ".json", ".n"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs links and modes")


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def nudes(*arguments):
    return main([str(each) for each in arguments])


@pytest.fixture
def source(script):
    return script(DANCE, "dance.ben")


@pytest.mark.parametrize("ending", SCORES)
def test_a_score_is_replaced_only_while_it_is_as_it_was_written(source, tmp_path, ending):
    target = tmp_path / f"out{ending}"
    api.convert(source, target)
    written = target.read_bytes()
    api.read_motion(target)
    target.write_bytes(written.replace(b"\n", b"\r\n"))
    api.convert(source, target)
    assert target.read_bytes() == written
    for changed in (b"\n" + written, written + b"* mine\n", written.replace(b"1", b"2", 1)):
        target.write_bytes(changed)
        with pytest.raises(api.NudesError, match="--force"):
            api.convert(source, target)
        with pytest.raises(api.NudesError, match="overwrite=True"):
            api.notate(api.read_motion(source), target)
        assert target.read_bytes() == changed
    assert nudes("convert", source, target, "--force") == 0
    assert target.read_bytes() == written


def test_a_stamp_leaves_a_gesture_plain_json(source, tmp_path):
    api.convert(source, tmp_path / "out.json")
    assert len(json.loads((tmp_path / "out.json").read_text())) == 1


def test_a_forgotten_output_loses_no_score(script, tmp_path):
    scores = script(DANCE, "a1.ben"), script(score(""), "a2.ben")
    before = files_in(tmp_path)
    assert nudes("convert", *scores) == 1
    assert files_in(tmp_path) == before


def test_several_inputs_are_refused_before_any_is_written(script, tmp_path):
    scores = script(DANCE, "a.ben"), script(DANCE, "b.ben")
    script("laban 1\n", "b.laban")
    before = files_in(tmp_path)
    assert nudes("convert", *scores, tmp_path / "{name}.laban") == 1
    assert files_in(tmp_path) == before


def test_edits_beside_a_draft_are_neither_lost_nor_taken_on_unawares(source, script, tmp_path):
    edits = script("repeat 0 1 ground woman\n", "out.ben.edits")
    with pytest.raises(api.NudesError, match=r"out\.ben\.edits"):
        api.convert(source, tmp_path / "out.ben")
    notices = api.convert(source, tmp_path / "out.ben", overwrite=True)
    assert str(edits) in [each.source for each in notices if each.is_warning]
    assert edits.read_text() == "repeat 0 1 ground woman\n"


@pytest.mark.parametrize("is_named_in_score", [False, True])
def test_not_even_force_replaces_a_figure_that_is_read(script, tmp_path, is_named_in_score):
    figure = script((FIGURES / "man.n").read_bytes(), "me.n")
    source = script(score("", "", header="figure me.n" * is_named_in_score), "s.ben")
    option = [] if is_named_in_score else ["--figure", figure]
    assert nudes("convert", source, figure, "--force", *option) == 2
    assert figure.read_bytes() == (FIGURES / "man.n").read_bytes()


@on_posix
@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_known_under_any_name(source, tmp_path, link):
    getattr(tmp_path / "other.ben", link)(source)
    with pytest.raises(api.NudesError, match="would replace an input"):
        api.convert(source, tmp_path / "other.ben", overwrite=True)
    assert source.read_text() == DANCE


@on_posix
def test_a_link_of_another_kind_does_not_open_a_way_to_a_score(source, script, tmp_path):
    (tmp_path / "out.csv").symlink_to(mine := script("benesh 1\n", "mine.ben"))
    assert nudes("convert", source, tmp_path / "out.csv") == 1
    assert mine.read_text() == "benesh 1\n"


@on_posix
@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_links_and_permissions_survive(source, script, tmp_path, link):
    real, target = script("old" * 100_000, "elsewhere/real.csv"), tmp_path / "out.csv"
    real.chmod(0o600)
    getattr(target, link)(real)
    api.convert(source, target)
    api.convert(source, tmp_path / "plain.csv")
    assert target.samefile(real) and target.is_symlink() == (link == "symlink_to")
    assert real.read_bytes() == (tmp_path / "plain.csv").read_bytes()
    assert stat.S_IMODE(real.stat().st_mode) == 0o600
    assert (tmp_path / "plain.csv").stat().st_mode == source.stat().st_mode
    assert list(real.parent.iterdir()) == [real]


def test_a_read_only_file_is_refused_even_with_force(source, script):
    target = script("kept", "out.laban")
    target.chmod(0o444)
    with pytest.raises(api.NudesError, match="read-only"):
        api.convert(source, target, overwrite=True)
    assert target.read_text() == "kept"


@on_posix
@pytest.mark.parametrize("name", ["folder.csv", "loop.csv", "dance.ben/a.csv", "n" * 300 + ".csv"])
def test_a_name_that_cannot_be_written_gets_a_message(source, tmp_path, name):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "loop.csv").symlink_to("loop.csv")
    with pytest.raises(api.NudesError, match="cannot write the file"):
        api.convert(source, tmp_path / name)


def test_a_page_replaces_no_file_of_another(source, script, tmp_path):
    long = script(LONG, "long.ben")
    api.convert(source, tmp_path / "p-2.svg")
    before = files_in(tmp_path)
    with pytest.raises(api.NudesError, match=r"p-2\.svg"):
        api.convert(long, tmp_path / "p.svg", overwrite=True)
    assert files_in(tmp_path) == before


def test_one_output_of_a_command_does_not_replace_another(script, tmp_path):
    scores = script(LONG, "p.ben"), script(DANCE, "p-2.ben")
    assert nudes("convert", *scores, tmp_path / "{name}.svg") == 1
    api.convert(scores[0], tmp_path / "alone/p.svg")
    assert (tmp_path / "p-2.svg").read_bytes() == (tmp_path / "alone/p-2.svg").read_bytes()


def test_a_shorter_reprint_removes_its_own_pages_and_no_others(source, script, tmp_path):
    long, folder = script(LONG, "long.ben"), tmp_path / "pages"
    for _ in range(2):
        api.convert(long, folder / "p.svg", draw_figure=True)
    assert {"p.svg", "p-2.svg", "p-3.svg"} <= files_in(folder).keys()
    ElementTree.parse(folder / "p-2.svg")
    (folder / "p-20.svg").write_bytes((folder / "p-2.svg").read_bytes())
    (folder / "p-3.svg").write_text((folder / "p-3.svg").read_text().replace("white", "pink"))
    api.convert(source, folder / "p-30.svg")
    api.convert(source, folder / "p.svg")
    assert files_in(folder).keys() == {"p.svg", "p-3.svg", "p-20.svg", "p-30.svg"}


def test_numbered_pictures_replace_only_their_own(script, tmp_path):
    source = script(BALLS + "linear 0 3 moveby two world 0 8 0")
    for style in ("stick", "outline"):
        api.render(source, tmp_path / "out/f#.svg", style=style, frames="1,2,2")
    script("mine", "out/f3.svg")
    before, shares = files_in(tmp_path / "out"), []
    with pytest.raises(api.NudesError, match=r"f3\.svg"):
        api.render(source, tmp_path / "out/f#.svg", style="stick", progress=shares.append)
    assert files_in(tmp_path / "out") == before and len(before) == 3 and not shares


@pytest.mark.parametrize("picture", ["skin.png", "maps/skin.png"])
def test_a_written_script_finds_its_pictures_by_no_path_of_this_machine(script, tmp_path, picture):
    script(b"pixels", f"in/{picture}")
    source = script(BALLS + f"repeat 0 1 texture red {picture} 0 0", "in/a.n")
    api.convert(source, tmp_path / "in/b.n")
    assert f" {picture} " in (tmp_path / "in/b.n").read_text()
    for _ in range(2):
        api.convert(source, tmp_path / "out/b.n")
    moved = (tmp_path / "out").rename(tmp_path / "moved")
    assert tmp_path.name not in (moved / "b.n").read_text()
    (texture,) = api.read_motion(moved / "b.n").textures
    assert files_in(moved)[os.path.relpath(texture.image, moved)] == b"pixels"
