"""Named positions: scores of one frame, either built in or the user's own beside the score."""

from pathlib import Path

from ....bundled import presets
from ....files import read_text
from ....problems import quoted
from ...text.folder import POSITIONS, Folder, OutsideError
from ...text.hints import hint
from ...text.lines import Line, folded
from .signs import Signs, read_position


def named_position(call: Line, name: str, folder: Folder) -> Signs:
    own = {folded(Path(each).stem): each for each in folder.own_presets(POSITIONS)}
    built_in = presets("positions", ".ben")
    name = folded(name)
    spellings = (name, name.replace("\u00e9", "e").replace("_", "-"))
    found = next((each for each in spellings if each in own or each in built_in), None)
    if found is None:
        call.fail(f"unknown position {quoted(name)}{hint(name, [*built_in, *own])}")
    if found not in own:
        return read_position(read_text(built_in[found]), str(built_in[found]))
    try:
        return read_position(folder.text(own[found]), str(folder.path_of(own[found])))
    except OutsideError as error:
        call.fail(error.message)
