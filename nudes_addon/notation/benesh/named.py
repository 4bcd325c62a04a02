"""Named positions: scores of one frame, either built in or the user's own beside the score."""

from pathlib import Path

from ...bundled import presets
from ...files import read_text
from ...problems import quoted, suggestion
from ..folder import Folder, OutsideError
from ..lines import Line, folded, lines_after_version
from ..words import Reporter
from .score import VERSION
from .signs import KEYWORDS, Signs


def named_position(call: Line, name: str, folder: Folder | Path) -> Signs:
    folder = folder if isinstance(folder, Folder) else Folder(folder)
    own = {folded(Path(each).stem): each for each in folder.positions()}
    built_in = presets("positions", ".ben")
    name = folded(name)
    spellings = (name, name.replace("\u00e9", "e").replace("_", "-"))
    found = next((each for each in spellings if each in own or each in built_in), None)
    if found is None:
        call.fail(f"unknown position {quoted(name)}{suggestion(name, [*built_in, *own])}")
    if found not in own:
        return _read_position(read_text(built_in[found]), built_in[found])
    try:
        return _read_position(folder.text(own[found]), folder.path_of(own[found]))
    except OutsideError as error:
        call.fail(error.message)


def _read_position(text: str, path: Path) -> Signs:
    signs, frames = Signs(), 0
    for line in lines_after_version(text, "benesh", VERSION, Reporter(str(path))):
        frames += line.keyword == "frame"
        if line.keyword in KEYWORDS:
            signs.read(line)
        elif frames > 1 or line.keyword not in ("frame", "title", "comment"):
            line.fail("a named position holds a title, one frame and its signs, and nothing else")
    return signs
