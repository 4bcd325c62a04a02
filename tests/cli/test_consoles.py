"""The command in other shells, consoles and pipes."""

import io
import os
import subprocess
import sys
import tomllib

import pytest
from helpers.support import BALLS, EXAMPLES, ROOT

from nudes_addon.cli import main
from nudes_addon.cli.console import quiet_blender

NUDES = [sys.executable, "-m", "nudes_addon"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="it needs a POSIX shell")


def test_the_version_is_the_manifest_s(capsys):
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text("utf-8"))
    assert main(["--version"]) == 0
    assert capsys.readouterr().out == f"nudes {manifest['version']}\n"


def test_a_console_that_lacks_a_name_s_letters(script):
    good, bad = script(BALLS, "\u821e.n"), script("\u8e48", "\u8e48.n")
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([*NUDES, "check", good, bad], env=environment, capture_output=True)
    assert done.returncode == 1 and b"Traceback" not in done.stderr
    assert rb"\u821e.n: ok" in done.stdout and rb"\u8e48.n:1:" in done.stderr


@pytest.mark.parametrize("is_unbuffered", [False, True])
def test_a_closed_pipe_ends_the_command_quietly(monkeypatch, is_unbuffered):
    monkeypatch.setenv("PYTHONUNBUFFERED", "1" * is_unbuffered)
    arguments = ["check", EXAMPLES / "seal.n"]
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([*NUDES, *arguments], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


@on_posix
@pytest.mark.parametrize("closing", [">&-", "<&- >&- 2>&-"])
def test_it_works_with_no_standard_output(script, tmp_path, closing):
    command = [*NUDES, "convert", script(BALLS), tmp_path / "a.csv"]
    subprocess.run(["sh", "-c", f'"$@" {closing}', "sh", *command], check=True)
    assert (tmp_path / "a.csv").read_text().startswith("frame,part")


def test_a_console_s_stream_is_not_written_while_its_descriptor_is_diverted(monkeypatch):
    """On Windows that fails, as the descriptor is then no console's."""

    class Console(io.StringIO):
        home = os.fstat(1)

        def write(self, text):
            assert os.path.samestat(os.fstat(1), self.home)
            return super().write(text)

    for name in ("stdout", "stderr"):
        monkeypatch.setattr(sys, name, Console())
    with quiet_blender():
        print("chatter")
        print("trouble \u821e", file=sys.stderr)
    print("result")
    assert (sys.stdout.getvalue(), sys.stderr.getvalue()) == ("result\n", "trouble \u821e\n")


def test_wildcards_that_the_shell_left_are_expanded(script, tmp_path, capsys):
    folder = script(BALLS, "takes [1]/b.n").parent
    script(BALLS, "takes [1]/a.n")
    assert main(["convert", f"{folder}/*.n", str(tmp_path / "{name}.csv")]) == 0
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == ["a.csv", "b.csv"]
    assert main(["check", f"{folder}/?.n"]) == 0
    assert capsys.readouterr().out.count(": ok") == 2
    assert main(["collisions", f"{folder}/a*"]) == 0
    assert main(["describe", f"{folder}/*.n"]) == 2
    assert main(["check", f"{folder}/*.ben"]) == 1
    assert "*.ben: cannot read the file" in capsys.readouterr().err
