"""The command line's words. Each option has the name of the API argument that it sets."""

import argparse
import re

from ..api.arguments import SKINS
from ..api.outputs.pages import NOTATIONS
from ..blender.io.export.options import TRAVELS
from ..blender.render.options import NUMBERS
from ..blender.render.options import STYLES as RENDER_STYLES
from ..bundled import version
from ..drawing.pages import PAPERS
from ..files import CHARACTERS
from ..notation.stage.settings import DANCE_STYLES
from . import commands

_INPUT = (
    "a script (.n), a ballet exercise (.ballet), a score (.ben, .laban, .lbn, .json, .ewmn), "
    "or an animation (.bvh, .glb, .gltf, .fbx)"
)
# Those of the 1986 command. Its -h, for hidden lines, is now for help.
_LETTERS = {"s": "stick", "v": "outline", "r": "noise", "u": "sparkle", "f": "floyd", "c": "colour"}


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="nudes", description="Turn written movement into animated figures."
    )
    top.add_argument("--version", action="version", version=f"nudes {version()}")
    subcommands = top.add_subparsers(required=True, metavar="COMMAND")

    def add(name: str, summary: str) -> argparse.ArgumentParser:
        # An option left out takes the API's default. Prefixes would clash with later options.
        command = subcommands.add_parser(
            name,
            help=summary,
            description=summary,
            argument_default=argparse.SUPPRESS,
            allow_abbrev=False,
        )
        command.set_defaults(run=getattr(commands, name.replace("-", "_")))
        return command

    check = add("check", "read and perform files, and report each problem")
    check.add_argument("files", nargs="+", metavar="FILE", help=_INPUT)

    convert = add("convert", "write a page to practise from, a 3D file, another notation and more")
    _add_convert_options(convert)

    render = add("render", "render a film or pictures")
    render.add_argument("sources", nargs="+", metavar="IN", help=_INPUT)
    render.add_argument(
        "target",
        metavar="OUT",
        help="an .mp4, .gif, .png or .svg file; #### in its name is a picture's number, and {name} "
        "the input's",
    )
    _add_look_options(render)
    _add_film_options(render)

    play = add("play", "show a score in the browser, and again whenever it is saved")
    play.add_argument("source", metavar="IN", help=_INPUT)
    play.add_argument("--port", type=int, metavar="N", help="of this machine (any that is free)")
    play.add_argument("--no-browser", action="store_true", help="only print the page's address")
    for command in (convert, render, play):
        command.add_argument(
            "--onto",
            action="append",
            metavar="FILE",
            help=f"a character ({', '.join(CHARACTERS)}); give one for each dancer in turn",
        )
        _add_feature_options(command)
    for command in (convert, render):
        _add_building_options(command)

    collisions = add("collisions", "list who passes through whom, and when")
    collisions.add_argument("source", metavar="IN", help=_INPUT)
    _add_collision_options(collisions)
    for command in (convert, render, collisions):
        command.add_argument(
            "--fix-collisions", action="store_true", help="first move limbs out of each other"
        )

    describe = add("describe", "tell the movement in plain English, bar by bar")
    describe.add_argument("source", metavar="IN", help=_INPUT)

    compare = add("compare", "tell where two movements differ in shape and in timing, bar by bar")
    compare.add_argument("first_file", metavar="A", help="the model, such as an exercise")
    compare.add_argument(
        "second_file", metavar="B", help="what is checked, such as a student's take"
    )

    tempo = add("tempo", "find the tempo of a recording of music")
    tempo.add_argument("music", metavar="FILE", help="a sound file")
    tempo.add_argument("--about", type=float, metavar="TEMPO", help="roughly what it is (105)")
    tempo.add_argument("--start", type=float, metavar="SECONDS", help="listen from here (0)")

    add("build-player", "add the player of pages to practise from; it needs Node.js")

    for command in (check, convert, render, play, collisions, describe, compare):
        command.add_argument("--skin", type=str.upper, choices=SKINS, help="the figures' surface")
        command.add_argument("--fps", type=float, help="frames a second (20)")
        command.add_argument("--clip", metavar="NAME", help="of a recording that has several")
        command.add_argument(
            "--allow",
            action="append",
            metavar="FOLDER",
            help="let the input name figures, positions, textures and music in this folder too",
        )
        _add_score_options(command)
    return top


def _add_convert_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("sources", nargs="+", metavar="IN", help=_INPUT)
    command.add_argument(
        "target",
        metavar="OUT",
        help="a page to practise from (.html), a table (.csv), a 3D file (.blend, .glb, .fbx, "
        ".bvh), a notation (.ben, .laban, .lbn, .ewmn, .json, .n) or pages (.svg, .pdf); {name} in "
        "its name is the input's, and without it several inputs are the clips of one .glb or .fbx",
    )
    command.add_argument(
        "--force",
        dest="overwrite",
        action="store_true",
        help="replace a score or a script even if it was written or changed by hand",
    )
    command.add_argument(
        "--detail", type=float, help="of a score that is written from movement, from 0 to 1 (0.5)"
    )
    command.add_argument("--paper", type=str.upper, choices=PAPERS, help="of the pages (A4)")
    command.add_argument("--draw-figure", action="store_true", help="above each frame of the pages")
    command.add_argument(
        "--notation", type=str.lower, choices=NOTATIONS, help="of an exercise's pages (words)"
    )
    add = command.add_argument_group("for game engines").add_argument
    add("--travel", type=str.lower, choices=TRAVELS, help="what carries it over the floor (root)")
    add("--loop", action="store_true", help="make each clip's end run into its beginning")
    add(
        "--clip-names",
        type=lambda text: text.split(","),
        metavar="A[,B]",
        help="one for each input (the inputs' own)",
    )


def _add_feature_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("--hands", action="store_true", help="give human figures fingers")
    command.add_argument("--face", action="store_true", help="give human figures a face")


def _add_building_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--floor-track", action="store_true", help="draw each dancer's way over the floor"
    )
    command.add_argument(
        "--keep-duration",
        action="store_true",
        help="make a script last as long as it does at 20 frames a second",
    )


def _add_score_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("for scores").add_argument
    add("-g", "--figure", help="woman (the default), man, frog, or a NUDES script")
    add("--tempo", type=float, help="beats a minute (the score's, else 120)")
    add("-e", "--frames-per-beat", type=float, metavar="N", help="in place of a tempo")
    add(
        "-b",
        "--first",
        type=int,
        metavar="N",
        help="begin at the score's own frame N, from 0; in Laban, its beat",
    )
    add("-l", "--length", type=int, metavar="N", help="take only N of the score's own frames")
    add("--dance-style", type=str.lower, choices=DANCE_STYLES, help="in place of the score's")
    add(
        "--strict-gaps", action="store_true", help="in an .lbn file, any gap with no hold is a jump"
    )


def _add_collision_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument
    add("--json", action="store_true", help="print a list of objects, and not a table")
    add("--fail", action="store_true", help="exit with 1 if there are any")
    add("--depth", type=float, metavar="UNITS", help="an overlap counts from here (2)")
    add("--touches", action="store_true", help="list touches too")
    for name in ("exclude", "include"):
        add(
            f"--{name}",
            type=lambda text: text.split(","),
            action="append",
            metavar="A[,B]",
            help=f"{name} parts, groups or figures",
        )
    add(
        "--sensor",
        dest="sensors",
        type=_sensor,
        action="append",
        metavar="PART:X,Y,Z",
        help="test that part at this point from its centre",
    )


def _sensor(text: str) -> tuple[str, list[float]]:
    found = re.fullmatch(r"(.+):" + ",".join([r"\s*(-?\d+\.?\d*)"] * 3), text)
    if found is None:
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a part and a point, such as lhand:0,-90,0"
        )
    return found[1], [float(each) for each in found.groups()[1:]]


def _add_look_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the picture").add_argument
    add("--style", type=_style, choices=RENDER_STYLES, help="how it is drawn (colour)")
    for letter, style in _LETTERS.items():
        add(f"-{letter}", dest="style", action="store_const", const=style, help=f"--style {style}")
    add("--size", type=_size, metavar="WxH", help="in pixels (720x720)")
    add(
        "-w",
        "--wall",
        dest="walls",
        type=_walls,
        action="extend",
        metavar="N",
        help="look from this Cecchetti point; several, as 5,8, go side by side",
    )
    switch = argparse.BooleanOptionalAction
    add("--follow", action=switch, help="go with the dancer (if they would otherwise look small)")
    add("--floor", action=switch, help="draw a floor and shadows (for a score, in colour)")
    add("--numbers", type=str.lower, choices=NUMBERS, help="in the corner (frame, for lines)")
    add("-n", dest="numbers", action="store_const", const="none", help="--numbers none")
    add(
        "--stave",
        action="store_true",
        help="run the score beside the picture",
    )


def _add_film_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("the film").add_argument
    add("--frame", type=int, metavar="N", help="this frame only")
    add("--frames", metavar="LIST", help="such as 10-50, 10-50:5 or 1,20,40")
    add("--slow", type=float, metavar="TIMES", help="slow motion")
    add("--hold", type=float, metavar="SECONDS", help="on the first and the last frame")
    add("--music", metavar="FILE", help="for an MP4 (that which the score names)")
    add("--click", action="store_true", help="sound each beat, in an MP4")
    add("--count-in", type=int, metavar="BEATS", help="click so many before the first")
    add("--rate", type=float, metavar="N", help="pictures a second (30 for an MP4 of a score)")
    add("--sheet", action="store_true", help="one picture of the frames side by side")
    add("--exposure", action="store_true", help="one picture of the frames over each other")
    add("--jobs", type=int, metavar="N", help="use this many processes")
    add("--cluster", metavar="ADDRESS", help="use this Dask scheduler's workers")


def _style(text: str) -> str:
    return text.lower().replace("color", "colour")


def _walls(text: str) -> list[int]:
    if not re.fullmatch(r"[1-8](,[1-8])*", text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a wall from 1 to 8, or a list such as 5,8"
        )
    return [int(each) for each in text.split(",")]


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)[x\u00d7](\d+)", text.lower())
    if found is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return int(found[1]), int(found[2])
