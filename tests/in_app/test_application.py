"""The built zip, in the Blender application, in a window, with a mouse.

It uses the `blender` on the PATH, or the one in the chroot that NUDES_BLENDER_ROOT names.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pytest
from helpers.manual import PAGES, SHORT_SCORE, samples_in
from helpers.sounds import tone, write_sound
from helpers.support import ROOT

CHROOT = os.environ.get("NUDES_BLENDER_ROOT")
MISSING = (
    []
    if CHROOT
    else [n for n in ("blender", "xvfb-run", "xdotool", "scrot") if not shutil.which(n)]
)


@pytest.mark.skipif(bool(MISSING), reason=f"the application's test needs {', '.join(MISSING)}")
@pytest.mark.timeout(600)
def test_the_sidebar_in_a_window():
    with tempfile.TemporaryDirectory(dir=CHROOT and Path(CHROOT, "tmp")) as outside:
        inside = Path("/tmp", Path(outside).name) if CHROOT else Path(outside)

        def run(*command):
            settings = [f"BLENDER_USER_RESOURCES={inside}/profile", f"NUDES_FOLDER={inside}"]
            prefix = ["chroot", CHROOT] if CHROOT else []
            done = subprocess.run(
                [*prefix, "env", *settings, *map(str, command)],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                timeout=420,
            )
            assert done.returncode == 0 and "Traceback" not in done.stdout, done.stdout
            return done.stdout

        subprocess.run([sys.executable, ROOT / "scripts/build_zip.py", outside], check=True)
        (built,) = Path(outside).glob("*.zip")
        Path(outside, "profile").mkdir()
        shutil.copy(Path(__file__).with_name("tour.py"), outside)
        run(
            "blender",
            "-c",
            "extension",
            "install-file",
            "-r",
            "user_default",
            "-e",
            inside / built.name,
        )
        try:
            window = ("xvfb-run", "-a", "-s", "-screen 0 1500x1000x24")
            printed = run(*window, "blender", "--python", inside / "tour.py")
        finally:
            (ROOT / "out/screenshots").mkdir(parents=True, exist_ok=True)
            for picture in Path(outside).glob("*.png"):
                shutil.copy(picture, ROOT / "out/screenshots")
        assert "The tour is over" in printed and "RNA_" not in printed and "rna_ui" not in printed
        # The tour bends some joints past their limits, so the verdict is not "ok".
        assert ", 36 ellipsoids" in run("blender", "-c", "nudes", "check", inside / "saved.ben")
        run("blender", "-c", "nudes", "convert", inside / "saved.ben", inside / "a.pdf")
        run("blender", "-c", "nudes", "convert", inside / "saved.ben", inside / "a.html")
        small = ("--size", "64x64", "--frames", "1-4")
        run(
            "blender",
            "-b",
            "-c",
            "nudes",
            "render",
            inside / "saved.ben",
            inside / "a.mp4",
            *small,
            "--jobs",
            "2",
        )
        write_sound(Path(outside, "beats.wav"), np.tile(np.append(tone(0.1), 0 * tone(0.5)), 20))
        assert "tempo 100\n" in run("blender", "-c", "nudes", "tempo", inside / "beats.wav")
        staged = ("--style", "studio", "--music", inside / "beats.wav")
        run(
            "blender",
            "-c",
            "nudes",
            "render",
            inside / "saved.ben",
            inside / "c.mp4",
            *small,
            *staged,
        )
        for name in ("nudes_addon", "presets", "scripts"):
            shutil.copytree(ROOT / name, Path(outside, "clone", name))
        shutil.copy(ROOT / "blender_manifest.toml", Path(outside, "clone"))
        script = ("--factory-startup", "--python", inside / "clone/scripts/render.py", "--")
        run(
            "blender",
            "-b",
            *script,
            inside / "saved.ben",
            inside / "b.mp4",
            *small,
            "--style",
            "floyd",
            "--stave",
        )
        assert all(Path(outside, name).stat().st_size > 500 for name in ("a.mp4", "b.mp4"))

        Path(outside, "dance.ben").write_text(SHORT_SCORE)
        (farm,) = (s for page in PAGES for s in samples_in(page) if "\nblender " in f"\n{s.text}")
        for command in farm.commands():
            run("sh", "-c", f"cd {inside} && {re.sub('^nudes', 'blender -c nudes', command)}")
        assert len(list(Path(outside).glob("frames/*.png"))) == 4  # a beat at tempo 400
