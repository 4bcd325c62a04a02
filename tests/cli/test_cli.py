"""The commands that need no Blender."""

import subprocess
import sys

import pytest
from helpers.support import ARM, BALLS, read_table

from nudes_addon.cli import main


def test_check_reports_every_file(script, capsys):
    bad, good = script(ARM + "nonsense", "bad.n"), script(ARM + "call 0 2 absent", "good.n")
    assert main(["check", str(bad), str(good)]) == 1
    out, err = capsys.readouterr()
    assert out == f"{good}: 1 warning, 3 ellipsoids, 2 frames\n"
    assert f"{bad}:9: unknown keyword" in err
    assert f"{good}:9: warning:" in err


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["dance"],
        ["convert", "a.n"],
        ["convert", "a.n", "b.doc"],
        ["render", "a.n", "b.png", "--size", "9"],
    ],
)
def test_a_wrong_call_exits_with_2(arguments):
    assert main(arguments) == 2


def test_check_and_csv_do_not_load_blender(script, tmp_path):
    path, table = script(BALLS + "linear 0 2 moveby two world 0 8 0"), tmp_path / "out.csv"
    code = (
        "import sys; from nudes_addon.cli import main; a, b = sys.argv[1:]; "
        "sys.exit(main(['check', a]) or main(['convert', a, b]) or 'bpy' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, path, table], check=True)
    assert read_table(table.read_text().splitlines())[1]["blue"][0].tolist() == [0, 4, 0]


def test_bad_input_keeps_the_old_output_and_shows_no_traceback(script):
    old = script("kept", "out.csv")
    command = [sys.executable, "-m", "nudes_addon", "convert", script("nonsense"), old]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert old.read_text() == "kept"


def test_latin_1_comments_under_the_c_locale(script):
    path = script(("* pli\u00e9\r\n" + BALLS).encode("latin-1"), "\u821e d\u00e9/a.n")
    command = [sys.executable, "-m", "nudes_addon", "check", path]
    done = subprocess.run(command, env={"LC_ALL": "C"}, capture_output=True, check=True)
    assert b"ok, 2 ellipsoids" in done.stdout
