"""The command line's words. Each option has the name of the API argument that it sets."""

import argparse
import re

from ..api.arguments import SKINS
from ..drawing.benesh_pages import PAPERS
from ..notation.benesh.styles import STYLES
from . import commands


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="nudes", description="Turn written movement into animated figures."
    )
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
        command.set_defaults(run=getattr(commands, name))
        return command

    check = add("check", "read and perform files, and report each problem")
    check.add_argument("files", nargs="+", metavar="FILE")

    convert = add("convert", "write an ellipsoid table, a Blender file or a score's pages")
    _add_files(convert, "a .csv, .blend, .svg or .pdf file")
    convert.add_argument("--paper", type=str.upper, choices=PAPERS, help="of the pages (A4)")
    convert.add_argument("--draw-figure", action="store_true", help="above each frame of the pages")

    render = add("render", "render a video or pictures")
    _add_files(render, "an .mp4 or .png file; #### in a picture's name is the frame's number")
    render.add_argument("--frame", type=int, metavar="N", help="render this frame only")
    render.add_argument("--size", type=_size, metavar="WxH", help="in pixels (720x720)")
    render.add_argument("--style", choices=["colour"], help="how it is drawn (colour)")

    for command in (check, convert, render):
        command.add_argument("--skin", type=str.upper, choices=SKINS, help="the figures' surface")
        command.add_argument("--fps", type=float, help="frames a second (20)")
        _add_score_options(command)
    return top


def _add_score_options(command: argparse.ArgumentParser) -> None:
    add = command.add_argument_group("for scores").add_argument
    add("--figure", help="woman (the default), man, frog, or a NUDES script")
    add("--tempo", type=float, help="beats a minute (the score's, else 120)")
    add("--frames-per-beat", type=float, metavar="N", help="in place of a tempo")
    add("--first", type=int, metavar="N", help="begin at the score's own frame N, from 0")
    add("--length", type=int, metavar="N", help="take only N of the score's own frames")
    add("--dance-style", type=str.lower, choices=STYLES, help="in place of the score's")


def _add_files(command: argparse.ArgumentParser, output: str) -> None:
    command.add_argument(
        "source", metavar="IN", help="a NUDES script (.n) or a Benesh score (.ben)"
    )
    command.add_argument("target", metavar="OUT", help=output)
    command.add_argument(
        "--keep-duration",
        action="store_true",
        help="make a script last as long as it does at 20 frames a second",
    )


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)[x\u00d7](\d+)", text.lower())
    if found is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a size such as 1280x720")
    return int(found[1]), int(found[2])
