"""Renews the README's film, and the manual's pictures of dancing. Name some, or none for all.

The pages need `pdftoppm`. `scripts/glossary.py` draws the steps, and the pictures of Blender's
window are screenshots.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from PIL import Image, ImageDraw

from nudes_addon import api
from nudes_addon.api.outputs.render import render_scene

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "presets/examples"
IMAGES = ROOT / "docs/images"
SKINS = ("SMOOTH", "ELLIPSOID", "METABALL", "SPHERES", "STICK")
STYLES = ("colour", "studio", "stick", "outline", "hidden", "noise", "floyd", "floyd-colour")
ARABESQUE = "Start: corner 6\narabesque"
# The figure, its words and the frame in which they show best.
POSES = (
    ("woman", "Start: second\ngrand plié", 26),
    ("woman", ARABESQUE, 26),
    ("woman", "sous-sus, arms fifth", 26),
    ("man", "développé side, hold", 26),
    ("frog", ARABESQUE, 26),
)


class Studio:
    def __init__(self, folder: Path) -> None:
        self.paths = (folder / str(number) for number in count())

    def exercise(self, words: str) -> Path:
        path = next(self.paths).with_suffix(".ballet")
        path.write_text(words, "utf-8")
        return path

    def shot(self, source: Path, label: str = "", **options: Any) -> Image.Image:
        path = next(self.paths).with_suffix(".png")
        api.render(source, path, numbers="none", **options)
        image = Image.open(path).convert("RGB")
        ImageDraw.Draw(image).text((6, 4), label, fill=(90, 90, 90), font_size=15)
        return image

    def shots(self, source: Path, frames: Sequence[int], **options: Any) -> list[Image.Image]:
        folder = next(self.paths)
        api.render(source, folder / "####.png", frames=",".join(map(str, frames)), **options)
        return [Image.open(path).convert("RGB") for path in sorted(folder.glob("*.png"))]


def save_grid(name: str, rows: list[list[Image.Image]]) -> None:
    pixels = np.vstack([np.hstack([np.asarray(image) for image in row]) for row in rows])
    Image.fromarray(pixels).quantize(255).save(IMAGES / f"{name}.png", optimize=True)


def spread_over(source: Path, how_many: int) -> list[int]:
    """Returns frames at even spaces, which leave out the standing at either end."""
    last = api.read_motion(source).frames[-1]
    return [int(frame) for frame in np.linspace(0.12 * last, 0.9 * last, how_many)]


def allegro(studio: Studio) -> None:
    target = IMAGES / "allegro.gif"
    target.unlink(missing_ok=True)
    api.render(EXAMPLES / "allegro.ballet", target, skin="SMOOTH", size=(480, 360), hold=0.5)


def laban(studio: Studio) -> None:
    rows = []
    for name in ("waltz.laban", "solo.laban"):
        frames = spread_over(EXAMPLES / name, 6)
        rows.append(
            studio.shots(EXAMPLES / name, frames, skin="SMOOTH", size=(250, 330), follow=True)
        )
    save_grid("laban", rows)


def floor(studio: Studio) -> None:
    source = EXAMPLES / "floor.laban"
    frames = (30, 52, 60, 104, 163, 198, 300, 348, 357, 366, 420, 426)
    shots = studio.shots(source, frames, skin="SMOOTH", size=(250, 270), follow=True, walls=(2,))
    save_grid("floor", [shots[:6], shots[6:]])


def partners(studio: Studio) -> None:
    rows = [
        studio.shots(EXAMPLES / name, frames, skin="SMOOTH", size=(300, 300), **options)
        for name, frames, options in (
            ("pas-de-deux.laban", (58, 150, 323, 385, 438), {"walls": (6,), "follow": True}),
            ("ring.laban", (1, 38, 112, 180, 232), {"floor_track": True}),
        )
    ]
    save_grid("partners", rows)


def styles(studio: Studio) -> None:
    source = studio.exercise(ARABESQUE)
    size = (360, 360)
    skins = {style: {"skin": "SMOOTH"} if style not in STYLES[2:5] else {} for style in STYLES}
    shots = [studio.shot(source, e, style=e, frame=26, size=size, **skins[e]) for e in STYLES]
    shots.append(studio.shot(source, "exposure", exposure=True, skin="SMOOTH", size=size))
    shots.append(studio.shot(source, "stave", stave=True, frame=26, skin="SMOOTH", size=size))
    save_grid("styles", [shots[:5], shots[5:]])


def skins(studio: Studio) -> None:
    rows = []
    for skin in SKINS:
        look: dict[str, Any] = {"skin": skin, "size": (300, 300)}
        row = [
            studio.shot(
                studio.exercise(words), skin.lower() * (not n), figure=who, frame=at, **look
            )
            for n, (who, words, at) in enumerate(POSES)
        ]
        rows.append(
            [*row, studio.shot(ROOT / "presets/figures/horse.n", frame=1, walls=[8], **look)]
        )
    save_grid("skins", rows)


def gaits(studio: Studio) -> None:
    rows = []
    for style in ("walk", "run", "march", "sneak"):
        bpy.ops.wm.read_homefile(use_empty=True)
        dancer = api.add_figure(skin="SMOOTH").armatures[0]
        first, last = api.walk(dancer, 8, style=style).frames
        frames = ",".join(str(int(first + last) // 2 + 2 * number) for number in range(8))
        folder = next(studio.paths)
        look: dict[str, Any] = {"frames": frames, "size": (150, 200), "walls": [8], "follow": True}
        render_scene(dancer, folder / "####.png", lambda *done: None, **look)
        rows.append([Image.open(path).convert("RGB") for path in sorted(folder.glob("*.png"))])
    save_grid("gaits", rows)


def duet(studio: Studio) -> None:
    source = EXAMPLES / "duet.n"
    frames = spread_over(source, 4)
    save_grid("duet", [studio.shots(source, frames, skin="SMOOTH", size=(300, 300))])


def notated(studio: Studio) -> None:
    take = next(studio.paths).with_suffix(".bvh")
    api.convert(EXAMPLES / "solo.laban", take)
    drafts = [take.with_suffix(suffix) for suffix in (".ben", ".laban")]
    for draft in drafts:
        api.convert(take, draft)
    frames = spread_over(take, 8)
    look = {"skin": "SMOOTH", "size": (180, 240), "follow": True}
    save_grid("notated", [studio.shots(source, frames, **look) for source in (take, *drafts)])


def retargeting(studio: Studio) -> None:
    bpy.ops.wm.read_homefile(use_empty=True)
    dancer = api.import_file(studio.exercise(ARABESQUE), skin="SMOOTH").armatures[0]
    character = api.add_figure("man", global_scale=0.0007, location=(1.7, 0, 0)).armatures[0]
    api.retarget(dancer, character)
    path = next(studio.paths).with_suffix(".png")
    render_scene(dancer, path, lambda *done: None, frame=26, size=(640, 380), numbers="none")
    save_grid("retargeting", [[Image.open(path).convert("RGB")]])


def page(studio: Studio) -> None:
    path = next(studio.paths)
    api.convert(EXAMPLES / "adage.ben", path.with_suffix(".pdf"), draw_figure=True)
    command = ["pdftoppm", "-png", "-singlefile", "-r", "150", "-H", "900"]
    subprocess.run([*command, path.with_suffix(".pdf"), path], check=True)
    save_grid("page", [[Image.open(path.with_suffix(".png")).convert("RGB")]])


PICTURES: dict[str, Callable[[Studio], None]] = {
    each.__name__: each
    for each in (
        allegro,
        laban,
        floor,
        partners,
        styles,
        skins,
        gaits,
        duet,
        notated,
        retargeting,
        page,
    )
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shared = Studio(Path(scratch))
        for wanted in sys.argv[1:] or PICTURES:
            PICTURES[wanted](shared)
