"""Named positions: scores of one frame, either built in or the user's own beside the score."""

from pathlib import Path

from ...bundled import presets
from ...files import read_text
from ...problems import quoted, suggestion
from ..lines import Line, folded, lines_after_version
from ..words import Reporter
from .score import VERSION
from .signs import KEYWORDS, Signs


def named_position(call: Line, name: str, folder: Path) -> Signs:
    own = {folded(path.stem): path for path in (folder / "positions").glob("*.[bB][eE][nN]")}
    known, name = presets("positions", ".ben") | own, folded(name)
    path = known.get(name) or known.get(name.replace("\u00e9", "e").replace("_", "-"))
    if path is None:
        call.fail(f"unknown position {quoted(name)}{suggestion(name, known)}")
    signs, frames = Signs(), 0
    for line in lines_after_version(read_text(path), "benesh", VERSION, Reporter(str(path))):
        frames += line.keyword == "frame"
        if line.keyword in KEYWORDS:
            signs.read(line)
        elif frames > 1 or line.keyword not in ("frame", "title", "comment"):
            line.fail("a named position holds a title, one frame and its signs, and nothing else")
    return signs
