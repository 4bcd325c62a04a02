"""Writes the manual's glossary from the presets, with a strip of pictures for each step."""

import argparse
import re
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from nudes_addon.drawing.figure.sketch import sketch
from nudes_addon.drawing.marks import Stroke
from nudes_addon.geometry.rotations import Y, about
from nudes_addon.notation.formats import format_of
from nudes_addon.notation.stage.settings import Settings
from nudes_addon.notation.steps.data.library import built_in_steps
from nudes_addon.notation.steps.data.model import Step
from nudes_addon.problems import without_accents

DOCS = Path(__file__).resolve().parent.parent / "docs"
KINDS = (
    *("positions", "arms and body", "barre", "links"),
    *("turns", "small jumps", "beats", "big jumps", "on the floor"),
)
PICTURES = 9
WIDTH, HEIGHT = 96, 124  # Pixels, of one picture.
MILLIMETRES = 2300  # In a picture's height.
FINENESS = 3  # It is drawn so many times as large, and then scaled down.
FROM_FRONT, FROM_SIDE = 195.0, 245.0  # Degrees that the stage is turned.
HEADING = """# Glossary of ballet steps

These are the steps that [an exercise](ballet.md) can call. Each strip shows the words above it,
danced from fifth with the right foot in front unless they say otherwise. The first of a step's
forms is its usual one. The steps and their descriptions are model-written, and no teacher has
checked them. `python scripts/glossary.py` makes this page from `presets/steps/`.
"""


def picture_name(step: Step) -> str:
    name = re.sub("[^a-z0-9]+", "-", without_accents(step.name))
    is_namesake = step.name.isascii() and any(
        other is not step and without_accents(other.name) == step.name for other in built_in_steps()
    )
    return f"images/steps/{name}{'-held' * is_namesake}.png"


def entry(step: Step) -> str:
    forms = dict.fromkeys(" ".join(word.name for word in form.words) for form in step.forms)
    counts = step.forms[0].counts
    sentences = [step.about, f"It usually takes {counts:g} count{'s' * (counts != 1)}."]
    if len(forms) > 1:
        sentences.append(f"Its forms are {', '.join(f'*{e}*' if e else 'plain' for e in forms)}.")
    if step.barre_names:
        sentences.append(f"At the barre, *{step.barre_names[0]}* alone means this.")
    example = step.example or step.name
    words = " / ".join(f"`{line}`" for line in example.split("; "))
    picture = f"![{example}]({picture_name(step)})\n"
    return "\n\n".join([f"### {step.name}", " ".join(sentences), words, picture])


def page() -> str:
    blocks = [HEADING]
    for kind in KINDS:
        steps = [step for step in built_in_steps() if step.kind == kind]
        blocks += [f"## {kind.capitalize()}\n", *map(entry, steps)]
    return "\n".join(blocks)


def strip(step: Step) -> Image.Image:
    """Dances a step's example, and draws it from the side if the legs go forward or back."""
    text = (step.example or step.name).replace("; ", "\n")
    motion = format_of(Path("step.ballet")).perform(text, "step.ballet", Settings())
    parts = motion.dancers[0]
    last = int(np.searchsorted(motion.frames, motion.counts[-1].frame))
    centres = motion.centres[: last + 1, parts]
    wide, deep = np.ptp(centres[:, :4], axis=1).max(axis=0)[::2]
    if step.kind == "on the floor":
        # Only what travels to the side shows well from the front.
        wide, deep = np.ptp(centres[..., 0].mean(axis=1)), MILLIMETRES / 5
    view = about(Y, np.radians(FROM_SIDE if deep > wide else FROM_FRONT))

    width, height = FINENESS * WIDTH, FINENESS * HEIGHT
    scale = height / MILLIMETRES
    image = Image.new("RGB", (PICTURES * width, height), "white")
    pen = ImageDraw.Draw(image)
    floor = height - 4 * FINENESS
    pen.line([(0, floor), (image.width, floor)], fill=(200, 200, 200), width=FINENESS)
    for column, row in enumerate(np.linspace(0, last, PICTURES).round().astype(int)):
        shape = motion.ellipsoids().only(row, parts)
        shape = shape._replace(centres=shape.centres - shape.centres.mean(axis=0) * (1, 0, 1))
        for mark in sketch(shape, motion.colours[row, parts], view, 1):
            assert isinstance(mark, Stroke) and mark.fill
            points = [
                ((column + 0.5) * width + scale * x, floor - scale * y) for x, y in mark.points
            ]
            pen.polygon(points, fill=tuple(map(round, mark.fill)), outline=(70, 70, 70), width=2)
    return image.resize((PICTURES * WIDTH, HEIGHT), Image.Resampling.LANCZOS).quantize(32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", action="store_true", help="leave the pictures as they are")
    if not parser.parse_args().text:
        (DOCS / "images/steps").mkdir(exist_ok=True)
        for step in built_in_steps():
            strip(step).save(DOCS / picture_name(step), optimize=True)
    (DOCS / "glossary.md").write_text(page(), encoding="utf-8")


if __name__ == "__main__":
    main()
