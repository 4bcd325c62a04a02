"""Reads Microsoft's JSON gestures for robots: the LabanotationSuite and gestureBot forms."""

import math
import re
from collections.abc import Iterator, Sized
from typing import Any, NamedTuple, NoReturn

from ...choreography.parts import Part
from ...choreography.tempo import TempoMap
from ...files import parsed_json, writable
from ...problems import NudesError, did_you_mean, listed, nearest, quoted, suggestion
from ..laban.model import DOWN, MAX_BEATS, MAX_SIGNS, PLACE, START, Score, Sign, Staff, Way
from ..text.limits import check_count
from ..text.words import Reporter, Word, is_number

_HEAD, _FORWARD = Part("head"), Way(0.0)
SUITE_PARTS = {
    "head": _HEAD,
    **{"right elbow": Part("upper-arm", 1), "right wrist": Part("forearm", 1)},
    **{"left elbow": Part("upper-arm", -1), "left wrist": Part("forearm", -1)},
}
_BOT_PARTS = dict(
    zip(("head", "relbow", "rwrist", "lelbow", "lwrist"), SUITE_PARTS.values(), strict=True)
)
DIRECTIONS = {
    **{"Forward": 0.0, "Right Forward": 45.0, "Right": 90.0, "Right Backward": 135.0},
    **{"Backward": 180.0, "Left Backward": 225.0, "Left": 270.0, "Left Forward": 315.0},
    "Place": None,
}
LEVELS = {"Low": -1, "Normal": 0, "High": 1}
_SENSES = {"ToLeft": -1, "ToRight": 1}
_UNTIMED = 1.0  # seconds after the pose before it
_QUICKEST = 0.02
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\n]')
_MAX_POSES = 30_000
_MOST_HINTS = 3  # for the unknown members of one pose


class _Object(dict[str, Any]):
    """With its keys in lower case."""

    line = 1


class _Move(NamedTuple):
    start: float  # seconds
    end: float
    ways: dict[Part, Way]
    front: float | None
    line: int


def read_gesture(text: str, source: str) -> Score:
    """A beat is a second."""
    reader = _Reader(Reporter(source))
    with reader.reporter.gathering():
        data, title = reader.parsed(text), ""
        if isinstance(data, list):
            moves = list(reader.bot_moves(data))
        elif isinstance(data, _Object) and len(data) == 1:
            (title, poses), *_ = data.items()
            reader.reporter.check_title(data.line, title)
            moves = list(reader.suite_moves(poses))
        else:
            reader.not_a_gesture(1)
    if not moves:
        reader.reporter.fail(1, "the gesture has no poses")
    signs = list(_signs(sorted(moves, key=lambda move: move.end)))
    notices = list(reader.reporter.notices.values())
    return Score(source, [Staff(signs)], writable(title), TempoMap(((0.0, 60.0),)), notices=notices)


class _Reader:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter

    def not_a_gesture(self, line: int) -> NoReturn:
        self.reporter.fail(line, "this is not a LabanotationSuite or a gestureBot gesture")

    def parsed(self, text: str) -> Any:
        check_count(text, r"\{", MAX_SIGNS, "objects", self.reporter)
        lines = _lines_of_objects(text)

        def made(pairs: list[tuple[str, Any]]) -> _Object:
            found = _Object((" ".join(key.lower().split()), value) for key, value in pairs)
            found.line = next(lines)
            if len(found) < len(pairs):
                self.reporter.error(found.line, "two members of this object have the same name")
            return found

        return parsed_json(text, self.reporter.source, object_pairs_hook=made)

    def _error(self, line: int, message: str) -> None:
        """The caller goes on with any value. One line may hold a whole file, and many errors."""
        self.reporter.keep(NudesError(message, self.reporter.source, line), once_for=message)

    def _number(self, value: Any, what: str, line: int, most: float = MAX_BEATS) -> float:
        value = value[0] if isinstance(value, list) and len(value) == 1 else value
        word = Word(str(value).strip(), line)
        if is_number(word) and abs(float(word.text)) <= most:
            return float(word.text)
        self._error(line, f"{what} must be a number up to {most:,g}, not {quoted(str(value))}")
        return 0.0

    def _word(self, word: Any, known: dict[str, Any], line: int) -> Any:
        plain = "".join(str(word).lower().split())
        found = [value for name, value in known.items() if name.lower().replace(" ", "") == plain]
        if not found:
            self._error(line, f"unknown word {quoted(str(word))}{suggestion(str(word), known)}")
        return next(iter(found or known.values()))

    def _pair(self, pose: _Object, key: str) -> tuple[Any, Any] | None:
        if key not in pose:
            return None
        if not (isinstance(pair := pose[key], list) and len(pair) == 2):
            self._error(pose.line, f"{quoted(key)} must be a list of two words")
            return None
        return pair[0], pair[1]

    def _way(self, part: Part, direction: Any, level: Any, line: int) -> Way:
        way = Way.of(self._word(direction, DIRECTIONS, line), self._word(level, LEVELS, line))
        if way == PLACE:
            self.reporter.warn(
                line, f"Place Normal is no direction, so the {part} is at rest", part
            )
            return _FORWARD if part == _HEAD else DOWN
        return way

    def _tell_unused(self, entry: _Object, *known: str) -> None:
        if others := [key for key in entry if key not in known]:
            if tuple(others) in self.reporter.notices:
                return
            absent = [key for key in known if key not in entry]
            meant = (key for other in others[:_MOST_HINTS] for key in nearest(other, absent)[:1])
            message = f"{listed(others, 'and')} cannot be danced{did_you_mean(meant)}"
            self.reporter.warn(entry.line, message, tuple(others))

    def _check_count(self, poses: Sized) -> None:
        if len(poses) > _MAX_POSES:
            self.reporter.fail(1, f"over the limit of {_MAX_POSES:,} poses")

    def suite_moves(self, poses: Any) -> Iterator[_Move]:
        if not isinstance(poses, _Object):
            self.not_a_gesture(1)
        self._check_count(poses)
        timed, time = list[tuple[float, _Object]](), -math.inf
        for pose in poses.values():
            if not isinstance(pose, _Object):
                self.not_a_gesture(poses.line)
            self._tell_unused(pose, "start time", "duration", "rotation", *SUITE_PARTS)
            if "start time" in pose:
                before = time
                time = (
                    self._number(pose["start time"], "the time", pose.line, 1000 * MAX_BEATS) / 1000
                )
                if time < max(before, 0):
                    self.reporter.warn(
                        pose.line,
                        "the time goes backward; poses are danced in the order of their times",
                    )
            else:
                time = time + _UNTIMED if timed else 0.0
                self.reporter.warn(
                    pose.line, "this pose has no `start time`, and follows the one before it"
                )
            timed.append((time, pose))
        timed.sort(key=lambda each: each[0])
        befores = [0.0, *(time for time, _ in timed)]
        for number, (before, (time, pose)) in enumerate(zip(befores, timed, strict=False)):
            ways = {
                part: self._way(part, *pair, pose.line)
                for key, part in SUITE_PARTS.items()
                if (pair := self._pair(pose, key))
            }
            front = None
            if pair := self._pair(pose, "rotation"):
                sense, degrees = pair
                front = self._word(sense, _SENSES, pose.line) * self._number(
                    degrees, "the rotation", pose.line, 3600
                )
            yield _Move(before if number else time, time, ways, front, pose.line)

    def bot_moves(self, entries: list[Any]) -> Iterator[_Move]:
        self._check_count(entries)
        for entry in entries:
            if not isinstance(entry, _Object) or entry.keys().isdisjoint(("time", *_BOT_PARTS)):
                self.not_a_gesture(getattr(entry, "line", 1))
            if "time" not in entry:
                self._error(entry.line, "this pose has no `time`")
                continue
            self._tell_unused(entry, "time", *_BOT_PARTS)
            time = self._number(entry["time"], "the time", entry.line)
            for key in (key for key in _BOT_PARTS if key in entry):
                if (
                    not isinstance(own := entry[key], _Object)
                    or not {"dur", "dir", "lvl"} <= own.keys()
                ):
                    self._error(entry.line, f"{quoted(key)} needs `dur`, `dir` and `lvl`")
                    continue
                lasting = self._number(own["dur"], "the duration", own.line)
                if min(time, lasting) < 0:
                    self.reporter.warn(
                        entry.line,
                        "a time is negative; poses are danced in the order of their times",
                    )
                way = self._way(_BOT_PARTS[key], own["dir"], own["lvl"], own.line)
                yield _Move(
                    min(time, time + lasting),
                    time + lasting,
                    {_BOT_PARTS[key]: way},
                    None,
                    own.line,
                )


def _lines_of_objects(text: str) -> Iterator[int]:
    """Where each begins, in the order in which they end, which is how `json` gives them."""
    line, opened = 1, []
    for token in _TOKEN.finditer(text):
        if token[0] == "\n":
            line += 1
        elif token[0] == "{":
            opened.append(line)
        elif token[0] == "}":
            yield opened.pop()


def _signs(moves: list[_Move]) -> Iterator[Sign]:
    """Of what changes. A forearm's direction is its own, so it is said again if its elbow moves."""
    present = {part: _FORWARD if part == _HEAD else DOWN for part in SUITE_PARTS.values()}
    front, first, carried = 0.0, moves[0].end, dict[int, float]()
    for move in moves:
        start = max(move.start, 0.0)
        is_start = move.end <= 0 or move.start == move.end == first
        timing = (START, 1.0) if is_start else (start, max(move.end - start, _QUICKEST))
        for part, way in sorted(move.ways.items(), reverse=True):
            if part.name == "upper-arm" and way != present[part]:
                carried[part.side] = move.end
            if (
                way != present[part]
                or is_start
                or (part.name == "forearm" and carried.get(part.side) == move.end)
            ):
                kind = "faces" if part == _HEAD else "points"
                yield Sign(kind, part, ways=(way,), lines=(move.line,)).at(*timing)
            present[part] = way
        if move.front is not None and move.front != front:
            turn = Sign(
                "turn", Part("foot"), amount=round(move.front - front, 4), lines=(move.line,)
            )
            yield (
                Sign("front", amount=move.front % 360, lines=turn.lines) if is_start else turn
            ).at(*timing)
            front = move.front
    yield Sign("held", _HEAD, lines=(moves[-1].line,)).at(max(moves[-1].end, 0), 0)
