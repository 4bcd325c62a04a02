"""Renews the manual's picture of the page to practise from. It needs `chromium`.

It is apart from `pictures.py`, as Blender's module hangs at exit in a script that uses Playwright.
"""

import io
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parent.parent
FLAGS = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
# Each phone's width and height, the second that it shows, and its place in the picture.
PHONES = ((370, 660, 2.7, (0, 0)), (750, 370, 8.4, (400, 145)))

with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    source, target = ROOT / "presets/examples/allegro.ballet", Path(folder, "page.html")
    command = [sys.executable, "-m", "nudes_addon", "convert", str(source), str(target)]
    subprocess.run([*command, "--skin", "smooth"], check=True)
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
    both = Image.new("RGB", (1150, 660), "white")
    for width, height, second, corner in PHONES:
        tab = browser.new_page(viewport={"width": width, "height": height})
        tab.goto(target.as_uri())
        tab.wait_for_selector("#bars [aria-current]")
        tab.fill("#scrub", f"{second:g}")
        tab.locator("#scrub").blur()
        tab.wait_for_timeout(500)
        both.paste(Image.open(io.BytesIO(tab.screenshot())), corner)
    both.quantize(255).save(ROOT / "docs/images/practice.png", optimize=True)
