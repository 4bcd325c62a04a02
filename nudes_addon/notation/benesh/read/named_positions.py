"""Named positions: scores of one frame, either built in or the user's own beside the score."""

from functools import cache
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
    built_in = _built_in_paths()
    name = folded(name)
    spellings = (name, name.replace("\u00e9", "e").replace("_", "-"))
    found = next((each for each in spellings if each in own or each in built_in), None)
    if found is None:
        call.fail(f"unknown position {quoted(name)}{hint(name, [*built_in, *own])}")
    if found not in own:
        return _built_in(found)
    try:
        return read_position(folder.text(own[found]), str(folder.path_of(own[found])))
    except OutsideError as error:
        call.fail(error.message)


@cache
def _built_in_paths() -> dict[str, Path]:
    return presets("positions", ".ben")


@cache
def _built_in(name: str) -> Signs:
    path = _built_in_paths()[name]
    return read_position(read_text(path), str(path))
