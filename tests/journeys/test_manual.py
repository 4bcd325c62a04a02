"""Every sample in the manual is run, and every link is followed.

The commands that begin with `blender` need the application, so `tests/in_app` runs those.
"""

import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import bpy
import numpy as np
import pytest
from helpers.manual import FENCE, PAGES, SHORT_SCORE, samples_in
from helpers.sounds import tone, write_sound
from helpers.support import EXAMPLES, ROOT, warnings

from nudes_addon import api
from nudes_addon.choreography.styles import Style
from nudes_addon.engine.face import presets
from nudes_addon.notation.text.style_file import read_style
from nudes_addon.page import bundle

# Added to a command, so that it is quick and installs nothing.
SPARING = {
    "nudes render": "--size 96x96 --frames 1-2",
    "nudes play": "--no-browser",
    "scripts/demo": "--size 96x96 --frames 1-2",
    "scripts/test": "--collect-only --quiet --numprocesses=0",
    "scripts/benchmark": "--help",
    "pip install": "--dry-run --quiet",
    "dask scheduler": "--host 127.0.0.1 --port $PORT --no-dashboard",
    "dask worker": "--host 127.0.0.1 --no-dashboard",
}
ENDINGS = {"nudes": ".n", "benesh": ".ben", "laban": ".laban", "ewmn": ".ewmn", "ballet": ".ballet"}
TO_SAVE = re.compile(r"Save these lines as `(.*?)`.*?```\w+\n(.*?)```", re.S)
by_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    """Those that the samples expect the reader to have."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "dance.ben").write_text(SHORT_SCORE)
    api.convert(folder / "dance.ben", folder / "character.glb", figure="man")
    api.convert(EXAMPLES / "crossing.ben", folder / "take.bvh", length=3)
    (folder / "takes").mkdir()
    # Blender knows a sound by its contents, whatever its name.
    write_sound(folder / "piano.mp3", np.tile(np.append(tone(0.1), 0 * tone(0.55)), 20))
    for name in ("a.bvh", "b.bvh"):
        shutil.copy(folder / "take.bvh", folder / "takes" / name)
    return folder


@pytest.fixture
def clone(tmp_path, monkeypatch, readers_files):
    shutil.copytree(readers_files, tmp_path, dirs_exist_ok=True)
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")  # they work where they are
    for each in ROOT.glob("[!.]*"):
        if each.name not in ("scripts", "out", "dist"):
            (tmp_path / each.name).symlink_to(each)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("VENV", sys.prefix)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    return tmp_path


def run_commands(commands):
    """Gives what they print."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
    printed = ""
    with ExitStack() as stack:
        for command in commands:
            if command.startswith("scripts/") and not Path(sys.prefix, "installed.toml").exists():
                pytest.skip("the scripts need an environment that scripts/setup has made")
            if re.search(r"nudes play|\.html", command) and not bundle.is_built():
                pytest.skip("the page's player needs Node.js")
            more = SPARING.get(" ".join(command.split()[:2])) or SPARING.get(command.split()[0], "")
            line = f"PORT={port}; exec {command} {more}".replace("ADDRESS", "127.0.0.1:$PORT")
            if command.startswith("dask"):
                process = stack.enter_context(subprocess.Popen(["bash", "-c", line]))
                stack.callback(process.terminate)
            elif command.startswith("nudes play"):
                process = subprocess.Popen(["bash", "-c", line], stdout=subprocess.PIPE, text=True)
                stack.enter_context(process)
                stack.callback(process.terminate)
                *_, verdict = (process.stdout.readline() for _ in range(3))
                assert verdict.endswith(": ok\n"), command
            elif not command.startswith("blender"):
                done = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
                assert done.returncode == 0, f"{command}\n{done.stderr}"
                assert not re.search(r"warning:|does not provide the extra", done.stderr), command
                printed += done.stdout
    return printed


def read_file(language, text, folder):
    if language == "rhubarb":
        (folder / "words.tsv").write_text(text)
        figure = api.add_figure(skin="STICK").armatures[0]
        assert not api.say(figure, table=folder / "words.tsv").notices
    elif language == "style":
        assert read_style(text, "sample.style") != Style()
    elif language == "step":
        (folder / "steps").mkdir(exist_ok=True)
        (folder / "steps/sample.step").write_text(text, "utf-8")
        (folder / "own.ballet").write_text(re.search(r"(?m)^name +(.*)", text)[1], "utf-8")
        assert not warnings(api.read_motion(folder / "own.ballet"))
    elif language == "expression":
        (folder / "sample.expression").write_text(text)
        assert presets.read_preset(folder / "sample.expression")
    else:
        (path := folder / f"sample{ENDINGS[language]}").write_text(text, "utf-8")
        motion = api.read_motion(path)
        assert len(motion.frames) > 1 and not warnings(motion)


@pytest.mark.timeout(400)
@pytest.mark.parametrize("page", [*filter(samples_in, PAGES)], ids=lambda page: page.name)
def test_the_samples_run(page, clone):
    printed = ""
    # A tutorial's reader saves its score under the name that it gives.
    for name, text in TO_SAVE.findall(page.read_text("utf-8")):
        (clone / name).write_text(text, "utf-8")
    for sample in samples_in(page):
        bpy.ops.wm.read_homefile(use_empty=True)
        if sample.language == "sh":
            printed = run_commands(sample.commands())
        elif sample.language == "output":
            assert sample.text in printed
        elif sample.language == "python":
            exec(compile(sample.text, page.name, "exec"), {})
        elif sample.language != "diagram":
            # A file's first word names its format.
            language = sample.text.split()[0] if sample.language == "text" else sample.language
            read_file(language, sample.text, clone)


@by_page
def test_no_sample_is_left_unfenced(page):
    prose = FENCE.sub("", page.read_text("utf-8"))
    assert not re.findall(r"^ {4,}(?:nudes |api\.|bpy\.|scripts/|pip |blender ).*", prose, re.M)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


@by_page
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{name}#{anchor}"


def test_every_page_and_picture_is_linked():
    readme, every = (ROOT / "README.md").read_text("utf-8"), [p.read_text("utf-8") for p in PAGES]
    assert not [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme]
    pictures = [each.relative_to(ROOT / "docs") for each in ROOT.glob("docs/images/**/*.*")]
    assert not [each for each in pictures if f"{each.as_posix()})" not in "".join(every)]
