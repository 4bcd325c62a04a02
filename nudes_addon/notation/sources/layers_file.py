"""The `.layers` file beside a source: what plays over the source and its edits, figure by figure.

It goes with the `.edits` file, which tells how its frames are counted and whom its commands name.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...body.proportions import Proportions, check_proportions
from ...files import check_encoding, edits_beside, read_text
from ...geometry.arrays import Floats, length
from ...motion.nla_layers import UNCHANGED, Keys, Layer
from ...problems import NudesError, UsageError, check_version, quoted, suggestion
from .edits_file import Timing
from .retime import rescaled

VERSION = 1
MAX_BYTES = 500_000_000
MAX_SPAN = 200_000  # frames of one layer
_LAST_FRAME = 1_048_574  # that Blender has
_LARGEST = 1e9
_OF_A_LAYER = ("command", "support", *UNCHANGED)
_KINDS_OF_LAYER = ("cover", "change", "fix")
_WORDS = ("layers", "fixed", "figure", "proportions", "segment", *_KINDS_OF_LAYER, *_OF_A_LAYER)


class Stack(NamedTuple):
    """One figure's layers, from the bottom up."""

    title: str
    layers: list[Layer]
    proportions: Proportions = Proportions()  # of a script's figure; a score's has a stand-in


class LayersFile(NamedTuple):
    """The contents of a `.layers` file.

    If the import asked for collisions to be fixed, `fixed_for` is the `dance_digest` of what was
    fixed. There may then still be no layer of a fix, if nothing collided.
    """

    stacks: list[Stack]
    fixed_for: str = ""

    @property
    def is_needed(self) -> bool:
        """Whether an import would be any different without it."""
        return bool(self.stacks or self.fixed_for)


def dance_digest(source_text: str, edits_text: str) -> str:
    """Return a digest that changes with the text of a source or of its `.edits` file."""
    return hashlib.sha256(ascii((source_text, edits_text)).encode()).hexdigest()[:24]


def layers_path(source: str | Path) -> Path:
    return Path(f"{source}.layers")


def layers_beside(source: str | Path) -> str:
    """The text of the file that a reading of this source would apply, if there is one."""
    path = layers_path(source)
    return read_text(path, MAX_BYTES) if edits_beside(Path(source)) and path.exists() else ""


def layers_text(file: LayersFile) -> str:
    lines = [f"layers {VERSION}"]
    if file.fixed_for:
        lines.append(f"fixed {file.fixed_for}")
    for title, layers, proportions in file.stacks:
        lines.append(f"figure {title}")
        if proportions != Proportions():
            *factors, segments = astuple(proportions)
            lines.append(f"proportions {_written(np.array(factors))}")
            lines += [f"segment {name} {_written(np.array(f))}" for name, f in segments.items()]
        lines += [line for layer in layers for line in _lines_of(layer)]
    return "\n".join(lines) + "\n"


def _lines_of(layer: Layer) -> Iterator[str]:
    kind = "cover" if layer.is_cover else "change"
    if layer.is_fix:
        kind = "fix"
    yield f"{kind} {_written(np.array(layer.span))} {' '.join(layer.name.split())}"
    yield from (f"command {line}" for line in layer.commands.splitlines())
    yield from (f"support {part} {_written(np.array(span))}" for part, *span in layer.supports)
    for (kind, name), keys in layer.channels.items():
        yield f"{kind} {name} {_written(np.column_stack(keys))}"


def _written(numbers: Floats) -> str:
    return " ".join(f"{each:.12g}" for each in (numbers.round(5) + 0.0).ravel().tolist())


def read_layers(text: str, source: str, own: Timing | None, timing: Timing) -> LayersFile:
    """In frames of that `timing`. The file's `own` is taken to be the same, if it has none."""
    reader = _Reader(own or timing, timing)
    for number, line in enumerate(text.split("\n"), start=1):
        word, others = _first_word(line)
        if not word or word.startswith("*"):
            continue
        check_encoding(word, source, number)
        try:
            reader.take(word.lower(), others, number)
        except NudesError as error:
            raise NudesError(error.message, source, number) from None
    return LayersFile(reader.stacks, reader.fixed_for)


def _first_word(line: str) -> tuple[str, str]:
    word, others, *_ = *line.split(maxsplit=1), "", ""
    return word, others.strip()


def _numbers(text: str, count: int, repeats: bool = False) -> Floats:
    """So many in a row. There is one row, unless it `repeats`."""
    words = text.partition("*")[0].split()
    if not words or len(words) % count or (len(words) > count and not repeats):
        wanted = (
            f"{count} numbers for each key" if repeats else f"{count} number{'s' * (count > 1)}"
        )
        raise UsageError(f"this line needs {wanted}, and has {len(words)}")
    try:
        numbers = np.array(words, dtype=float)
    except ValueError as error:
        word = str(error).rpartition(": ")[2].strip("'")
        raise UsageError(f"{quoted(word)} is not a number") from None
    if not (np.abs(numbers) < _LARGEST).all():
        raise UsageError(f"a number must lie between {-_LARGEST:,.0f} and {_LARGEST:,.0f}")
    return numbers.reshape(-1, count)


def _reshaped(stack: Stack, word: str, others: str) -> Stack:
    own = stack.proportions
    if word == "segment":
        name, factors = _first_word(others)
        own = replace(own, segments=own.segments | {name: _numbers(factors, 2)[0].tolist()})
    else:
        own = replace(Proportions(*_numbers(others, 6)[0].tolist()), segments=own.segments)
    check_proportions(own)
    return stack._replace(proportions=own)


class _Reader:
    def __init__(self, own: Timing, timing: Timing) -> None:
        self.own, self.timing, self.stretch = own, timing, timing.rate / own.rate
        self.stacks: list[Stack] = []
        self.fixed_for = ""

    def take(self, word: str, others: str, line: int) -> None:
        if word not in _WORDS:
            raise UsageError(f"unknown word {quoted(word)}{suggestion(word, _WORDS)}")
        if word == "layers":
            check_version(word, _numbers(others, 1)[0, 0], VERSION, "", line)
        elif word == "fixed":
            self.fixed_for = _first_word(others.partition("*")[0])[0]
            if not self.fixed_for:
                raise UsageError("this line needs the digest that Save wrote, or any other word")
        elif word == "figure":
            self.stacks.append(Stack(others, []))
        elif not self.stacks:
            raise UsageError("a line `figure NAME` must come before this one")
        elif word in ("proportions", "segment"):
            self.stacks[-1] = _reshaped(self.stacks[-1], word, others)
        elif word in _KINDS_OF_LAYER:
            words = others.split(maxsplit=2)
            span = self._span(" ".join(words[:2]))
            layer = Layer("".join(words[2:]), word == "cover", span, is_fix=word == "fix")
            self.stacks[-1].layers.append(layer)
        elif not self.stacks[-1].layers:
            raise UsageError("a line `cover` or `change` must come before this one")
        else:
            self._add(self.stacks[-1].layers[-1], word, others, line)

    def _add(self, layer: Layer, word: str, others: str, line: int) -> None:
        name, numbers = _first_word(others)
        if word == "command":
            layer.line = layer.line if layer.commands else line
            layer.commands += rescaled(others, self.own.start, self.timing.start, self.stretch)
            layer.commands += "\n"
        elif word == "support":
            layer.supports.append((name, *self._span(numbers)))
        else:
            layer.channels[word, name] = self._keys(word, numbers)
        if layer.commands and (layer.channels or layer.is_cover or layer.is_fix):
            raise UsageError("commands need a `change` of their own, with no keys")

    def _keys(self, kind: str, text: str) -> Keys:
        rows = _numbers(text, 1 + len(UNCHANGED[kind]), repeats=True)
        if (np.diff(rows[:, 0]) <= 0).any():
            raise UsageError("each key's frame must be later than the one before")
        if kind == "turns" and (np.abs(length(rows[:, 1:]) - 1) > 0.1).any():
            raise UsageError("a turn must be a quaternion of length 1")
        return Keys(self._frames(rows[:, 0]), rows[:, 1:])

    def _span(self, text: str) -> tuple[float, float]:
        first, last = self._frames(_numbers(text, 2)[0]).tolist()
        if not 0 <= last - first <= MAX_SPAN:
            raise UsageError(f"the last frame must be from 0 to {MAX_SPAN:,} after the first")
        return first, last

    def _frames(self, written: Floats) -> Floats:
        frames = self.timing.start + (written - self.own.start) * self.stretch
        if np.abs(frames).max() > _LAST_FRAME:
            raise UsageError(f"Blender's frames end at {_LAST_FRAME:,}")
        return frames
