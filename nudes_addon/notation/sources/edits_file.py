"""The `.edits` file beside a source: NUDES lines, and what an import must know to repeat them.

After the lines it tells the import's options, the dancers whom the lines name, and the frame rate
that their frames are counted in. These go last, so that a line has the same number in the file as
in Blender.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...motion.motion import Billing
from ...problems import NudesError, UsageError, check_version, listed, quoted
from ..stage.settings import Settings, StandIn
from .retime import rescaled

VERSION = 2  # Version 1 has only the lines and their timing.
_LEAST_RATE = 0.01  # frames a second
_NUMBER = r"[0-9]{1,7}(?:\.[0-9]{0,20})?"
_REMARK = r"\s*(?:\*.*)?"
_TIMING = re.compile(rf"timing\s+({_NUMBER})\s+(-?{_NUMBER}){_REMARK}", re.IGNORECASE)
_VERSION = re.compile(rf"nudes\s+([0-9]{{1,7}}){_REMARK}", re.IGNORECASE)
_OPTION = re.compile(rf'option\s+([\w-]+)(?:\s+(?:"([^"]*)"|([^*]*?)))?{_REMARK}', re.IGNORECASE)
_DANCER = re.compile(r"dancer\s+([1-9][0-9]{0,3})\s+(.+)", re.IGNORECASE)
_STAND_IN = re.compile(
    rf'stand-in\s+([1-9][0-9]{{0,3}})\s+"([^"]*)"\s+for\s+"([^"]*)"{_REMARK}', re.IGNORECASE
)
# The kind of each option's value. One that is true has none written.
_OPTIONS: dict[str, type] = {
    "figure": str,
    "tempo": float,
    "frames_per_beat": float,
    "first": int,
    "length": int,
    "dance_style": str,
    "strict_gaps": bool,
    "keep_duration": bool,
    "written_keys": bool,
}
TIMING_OPTIONS = ("keep_duration", "written_keys")  # They act on the scene, and not on the reading.


class Timing(NamedTuple):
    rate: float  # frames a second
    start: float  # the frame on which the source's first falls


@dataclass
class EditsFile:
    lines: str = ""
    timing: Timing | None = None
    options: dict[str, Any] = field(default_factory=dict)
    dancers: list[Billing] = field(default_factory=list)
    stand_ins: list[StandIn] = field(default_factory=list)

    @property
    def is_needed(self) -> bool:
        """Whether an import would be any different without it."""
        return bool(self.lines.strip() or self.options or self.stand_ins)

    def lines_for(self, timing: Timing) -> str:
        """In frames of that timing. A file that tells none is taken to be so already."""
        own = self.timing or timing
        return rescaled(self.lines, own.start, timing.start, timing.rate / own.rate)

    def text(self) -> str:
        lines = [_option_line(name, value) for name, value in self.options.items()]
        lines += [f"dancer {each.number + 1} {each.name}" for each in self.dancers]
        numbers = {each.name: each.number for each in self.dancers}
        lines += [
            f'stand-in {numbers[each.dancer] + 1} "{each.figure}" for "{each.replaced}"'
            for each in self.stand_ins
        ]
        version = VERSION if lines else 1
        if self.timing:
            rate, start = self.timing
            remark = "* these frames: so many a second, and the source's first"
            lines.append(f"timing {rate:g} {start:.7g}   {remark}")
        own = read_edits(self.lines, "").lines
        return own + "".join(f"{line}\n" for line in (*lines, f"nudes {version}"))


def read_edits(text: str, source: str) -> EditsFile:
    """The lines are left for the script reader, and keep their numbers."""
    edits, lines = EditsFile(), text.split("\n")
    for number, line in enumerate(lines, start=1):
        if found := _VERSION.fullmatch(line.strip()):
            check_version("nudes", float(found[1]), VERSION, source, number)
            lines[number - 1] = ""
    for number, line in enumerate(lines, start=1):
        try:
            if _take_line(edits, line.strip()):
                lines[number - 1] = ""
        except UsageError as error:
            raise NudesError(error.message, source, number) from None
    kept = "\n".join(lines).rstrip()
    edits.lines = kept and f"{kept}\n"
    return edits


def _take_line(edits: EditsFile, line: str) -> bool:
    """Whether it is one of the file's own lines, and not one of the language's."""
    if (found := _TIMING.fullmatch(line)) and float(found[1]) >= _LEAST_RATE:
        edits.timing = Timing(float(found[1]), float(found[2]))
    elif found := _OPTION.fullmatch(line):
        name = found[1].lower().replace("-", "_")
        edits.options[name] = _option_value(name, found[2] or found[3] or "")
        Settings(**{n: value for n, value in edits.options.items() if n not in TIMING_OPTIONS})
    elif found := _DANCER.fullmatch(line):
        number = int(found[1]) - 1
        if any(each.number == number for each in edits.dancers):
            raise UsageError(f"there is already a dancer {number + 1}")
        edits.dancers.append(Billing(found[2], "", number))
    elif found := _STAND_IN.fullmatch(line):
        names = {each.number + 1: each.name for each in edits.dancers}
        if int(found[1]) not in names:
            raise UsageError(f"a line `dancer {found[1]} NAME` must come before this one")
        edits.stand_ins.append(StandIn(names[int(found[1])], figure=found[2], replaced=found[3]))
    else:
        return False
    return True


def _option_value(name: str, text: str) -> Any:
    if name not in _OPTIONS:
        names = listed((each.replace("_", "-") for each in _OPTIONS), most=len(_OPTIONS))
        raise UsageError(f"unknown option {quoted(name)}; choose {names}")
    kind = _OPTIONS[name]
    if (kind is bool) == bool(text):
        raise UsageError(f"the option {quoted(name)} takes {'no' if text else 'a'} value")
    try:
        return True if kind is bool else kind(text)
    except ValueError:
        what = "a whole number" if kind is int else "a number"
        raise UsageError(f"the option {quoted(name)} needs {what}, not {quoted(text)}") from None


def _option_line(name: str, value: Any) -> str:
    line = f"option {name.replace('_', '-')}"
    if value is True:
        return line
    return f'{line} "{value}"' if isinstance(value, str) else f"{line} {value:.12g}"
