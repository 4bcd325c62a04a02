"""Renews the README's film, and the manual's pictures of dancing. Name some, or none for all.

The pages need `pdftoppm`. `scripts/glossary.py` draws the steps, and the pictures of
Blender's window are screenshots.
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
from nudes_addon.drawing.figure.sketch import sketch
from nudes_addon.drawing.marks import GREY, Page, Stroke, Text, placed
from nudes_addon.drawing.output.pdf import pdf_of
from nudes_addon.geometry.ellipsoids import Ellipsoids
from nudes_addon.motion.poses.dancer import Dancer
from nudes_addon.notation.benesh.stave import LimbStave
from nudes_addon.notation.stage.figures import read_figure

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "presets/examples"
IMAGES = ROOT / "docs/images"
SKINS = ("SMOOTH", "ELLIPSOID", "METABALL", "SPHERES", "STICK")
STYLES = ("colour", "studio", "stick", "outline", "hidden", "noise", "floyd", "floyd-colour")
ARABESQUE = "Start: corner 6\narabesque"
ARM_OUT = "benesh 1\nframe\n position first\n position bras-bas\n rhand level 2 3\nframe\n"
HEIGHTS = (
    "the floor",
    "the knees",
    "the waist",
    "the shoulders",
    "the top of the head",
    "hands overhead",
)
RED = (190.0, 60.0, 50.0)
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


def save_first_page(name: str, pdf: Path, *options: str) -> None:
    """The options are those of `pdftoppm`."""
    subprocess.run(
        ["pdftoppm", "-png", "-singlefile", *options, pdf, pdf.with_suffix("")], check=True
    )
    save_grid(name, [[Image.open(pdf.with_suffix(".png")).convert("RGB")]])


def page(studio: Studio) -> None:
    for name, source, options in (
        ("page", "adage.ben", ("-r", "150", "-H", "900")),
        ("laban-page", "solo.laban", ("-r", "100")),
    ):
        pdf = next(studio.paths).with_suffix(".pdf")
        api.convert(EXAMPLES / source, pdf, draw_figure=True)
        save_first_page(name, pdf, *options)


def stave(studio: Studio) -> None:
    source = next(studio.paths).with_suffix(".ben")
    source.write_text(ARM_OUT, "utf-8")
    source.with_suffix(".pdf").write_bytes(pdf_of([stave_diagram(api.read_motion(source))]))
    save_first_page("stave", source.with_suffix(".pdf"), "-r", "130")


def stave_diagram(motion: api.Motion) -> Page:
    """Returns a dancer from behind, on the places of the stave. Measures are the figure's own."""
    dancer = Dancer.of(read_figure("woman").rest)
    arm = LimbStave.of(dancer, dancer.arms[1])
    shape = Ellipsoids(*(array[0] for array in motion.ellipsoids()))
    marks = sketch(shape, motion.colours[0], np.eye(3), 3)
    for line, (height, words) in enumerate(zip(arm.heights, HEIGHTS, strict=True)):
        colour = GREY if words == HEIGHTS[-1] else RED
        marks.append(Stroke([(-1000, height), (1000, height)], 4, colour))
        marks.append(Text((1040, height - 20), f"{line}   {words}", 58))
    for place in range(-2, 3):
        x = np.sign(place) * arm.widths[abs(place)]
        marks.append(Stroke([(x, -40), (x, arm.heights[-1])], 1.5, GREY))
        marks.append(Text((x - 25, -120), str(place), 58))
    marks.append(Text((-640, -220), "to the dancer's left", 50, GREY))
    marks.append(Text((170, -220), "to the dancer's right", 50, GREY))
    marks.append(Text((500, arm.heights[3] + 60), "rhand  level  2  3", 52, bold=True))
    return Page((180, 146), placed(marks, (64, 16), 0.06))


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
        stave,
    )
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        shared = Studio(Path(scratch))
        for wanted in sys.argv[1:] or PICTURES:
            PICTURES[wanted](shared)
