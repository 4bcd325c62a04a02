"""Reads one of Microsoft's JSON gestures for robots as a Laban Score, in which a beat is a second.

The LabanotationSuite form is an object of whole poses, each reached at its time in milliseconds:

    {"title": {"Position0": {"start time": ["500"], "right elbow": ["Forward", "High"]}}}

The gestureBot form is a list, in which each part sets off at a time and takes its own seconds:

    [{"time": 0.5, "relbow": {"dur": 1, "dir": "forward", "lvl": "high"}}]
"""

import math
import re
from collections.abc import Iterator, Mapping, Sized
from typing import Any, NoReturn, TypeVar

from ...choreography.parts import Part
from ...choreography.tempo import SECONDS
from ...files import parsed_json, writable
from ...problems import NudesError, did_you_mean, listed, nearest, quoted, suggestion
from ..laban.model import DOWN, MAX_BEATS, MAX_SIGNS, PLACE, START, Score, Sign, Staff, Way
from ..text.limits import check_count
from ..text.words import Reporter, Word, is_number
from .model import BOT_PARTS, DIRECTIONS, HEAD, LEVELS, ROTATIONS, SUITE_PARTS, KeyPose

_UNTIMED_GAP = 1.0  # Seconds. A pose that has no time comes this long after the one before it.
_SHORTEST_MOVEMENT = 0.02  # seconds
_MAX_POSES = 30_000
_MAX_ROTATION = 3600  # degrees
_MOST_HINTS = 3  # Only so many of a pose's unknown members get a "did you mean".
# It matches a whole string, so that the braces inside one are passed over; a brace; or a newline.
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\n]')
_Meaning = TypeVar("_Meaning")


class _JsonObject(dict[str, Any]):
    """A JSON object that knows the line on which it begins. Its keys are in lower case."""

    line = 1


def read_gesture(text: str, source: str) -> Score:
    """Reads a text in either form, or raises one NudesError that lists all of its errors."""
    reporter = Reporter(source)
    reader = _PoseReader(reporter)
    title = ""
    with reporter.gathering():
        data = _parse_json(text, reporter)
        if isinstance(data, list):
            poses = list(reader.bot_poses(data))
        elif isinstance(data, _JsonObject) and len(data) == 1:
            title = next(iter(data))
            reporter.check_title(data.line, title)
            poses = list(reader.suite_poses(data[title]))
        else:
            reader.not_a_gesture(1)
    if not poses:
        reporter.fail(1, "the gesture has no poses")
    poses.sort(key=lambda pose: pose.end)
    staff = Staff(list(_signs_of(poses)))
    notices = list(reporter.notices.values())
    return Score(source, [staff], writable(title), SECONDS, style="plain", notices=notices)


def _parse_json(text: str, reporter: Reporter) -> object:
    """Parses a text, and makes each object in it a _JsonObject."""
    check_count(text, r"\{", MAX_SIGNS, "objects", reporter)
    lines = _lines_of_objects(text)

    def make_object(members: list[tuple[str, object]]) -> _JsonObject:
        made = _JsonObject((" ".join(key.lower().split()), value) for key, value in members)
        made.line = next(lines)
        if len(made) < len(members):
            reporter.error(made.line, "two members of this object have the same name")
        return made

    return parsed_json(text, reporter.source, object_pairs_hook=make_object)


def _lines_of_objects(text: str) -> Iterator[int]:
    """Yields the line on which each object opens, in the order in which `json` completes them."""
    line = 1
    open_lines = []
    for token in _JSON_TOKEN.finditer(text):
        if token[0] == "\n":
            line += 1
        elif token[0] == "{":
            open_lines.append(line)
        elif token[0] == "}":
            yield open_lines.pop()


class _PoseReader:
    """Reads parsed JSON as key poses.

    After a bad value it notes the error and goes on with a placeholder, so that all are reported.
    """

    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter

    def not_a_gesture(self, line: int) -> NoReturn:
        self.reporter.fail(line, "this is not a LabanotationSuite or a gestureBot gesture")

    def suite_poses(self, entries: object) -> Iterator[KeyPose]:
        """Yields the poses of the LabanotationSuite form. Each sets off as the last arrives."""
        if not isinstance(entries, _JsonObject):
            self.not_a_gesture(1)
        self._check_count(entries)
        previous_time = None
        for time, entry in self._in_order_of_time(entries):
            ways = {}
            for key, part in SUITE_PARTS.items():
                if words := self._pair(entry, key):
                    ways[part] = self._way(part, *words, entry.line)
            start = time if previous_time is None else previous_time
            yield KeyPose(start, time, ways, self._rotation(entry), entry.line)
            previous_time = time

    def _in_order_of_time(self, entries: _JsonObject) -> list[tuple[float, _JsonObject]]:
        """Returns the entries of the LabanotationSuite form, each with its time in seconds."""
        timed: list[tuple[float, _JsonObject]] = []
        for entry in entries.values():
            if not isinstance(entry, _JsonObject):
                self.not_a_gesture(entries.line)
            self._warn_of_unknown(entry, "start time", "duration", "rotation", *SUITE_PARTS)
            previous_time = timed[-1][0] if timed else -math.inf
            if "start time" in entry:
                most = 1000 * MAX_BEATS
                time = self._number(entry["start time"], "the time", entry.line, most) / 1000
                if time < max(previous_time, 0):
                    message = "the time goes backward; poses are danced in the order of their times"
                    self.reporter.warn(entry.line, message)
            else:
                time = previous_time + _UNTIMED_GAP if timed else 0.0
                message = "this pose has no `start time`, and follows the one before it"
                self.reporter.warn(entry.line, message)
            timed.append((time, entry))
        return sorted(timed, key=lambda pair: pair[0])

    def _rotation(self, entry: _JsonObject) -> float | None:
        """Returns a pose's rotation in degrees to the right, if it has one."""
        words = self._pair(entry, "rotation")
        if words is None:
            return None
        sense = self._meaning(words[0], ROTATIONS, entry.line)
        return sense * self._number(words[1], "the rotation", entry.line, _MAX_ROTATION)

    def bot_poses(self, entries: list[object]) -> Iterator[KeyPose]:
        """Yields a pose for each part in each entry of the gestureBot form."""
        self._check_count(entries)
        for entry in entries:
            if not isinstance(entry, _JsonObject):
                self.not_a_gesture(1)
            if entry.keys().isdisjoint(("time", *BOT_PARTS)):
                self.not_a_gesture(entry.line)
            if "time" not in entry:
                self._error(entry.line, "this pose has no `time`")
                continue
            self._warn_of_unknown(entry, "time", *BOT_PARTS)
            time = self._number(entry["time"], "the time", entry.line)
            for key in BOT_PARTS:
                if key in entry and (pose := self._bot_pose(entry, key, time)):
                    yield pose

    def _bot_pose(self, entry: _JsonObject, key: str, time: float) -> KeyPose | None:
        member = entry[key]
        if not isinstance(member, _JsonObject) or not {"dur", "dir", "lvl"} <= member.keys():
            self._error(entry.line, f"{quoted(key)} needs `dur`, `dir` and `lvl`")
            return None
        duration = self._number(member["dur"], "the duration", member.line)
        if time < 0 or duration < 0:
            message = "a time is negative; poses are danced in the order of their times"
            self.reporter.warn(entry.line, message)
        part = BOT_PARTS[key]
        way = self._way(part, member["dir"], member["lvl"], member.line)
        end = time + duration
        return KeyPose(min(time, end), end, {part: way}, None, member.line)

    def _way(self, part: Part, direction: object, level: object, line: int) -> Way:
        azimuth = self._meaning(direction, DIRECTIONS, line)
        way = Way.of(azimuth, self._meaning(level, LEVELS, line))
        if way != PLACE:
            return way
        message = f"Place Normal is no direction, so the {part} is at rest"
        self.reporter.warn(line, message, once_for=part)
        return _resting_way(part)

    def _pair(self, entry: _JsonObject, key: str) -> tuple[object, object] | None:
        """Returns the two words of a member, or None if it is missing or is not two words."""
        if key not in entry:
            return None
        words = entry[key]
        if not isinstance(words, list) or len(words) != 2:
            self._error(entry.line, f"{quoted(key)} must be a list of two words")
            return None
        return words[0], words[1]

    def _meaning(self, word: object, vocabulary: Mapping[str, _Meaning], line: int) -> _Meaning:
        """Looks a word up, whatever its case and its spaces."""
        squashed = "".join(str(word).lower().split())
        for name, meaning in vocabulary.items():
            if name.lower().replace(" ", "") == squashed:
                return meaning
        self._error(line, f"unknown word {quoted(str(word))}{suggestion(str(word), vocabulary)}")
        return next(iter(vocabulary.values()))

    def _number(self, value: object, what: str, line: int, most: float = MAX_BEATS) -> float:
        """Reads a number, which may be in a string, and may be the only item of a list."""
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        word = Word(str(value).strip(), line)
        if is_number(word) and abs(float(word.text)) <= most:
            return float(word.text)
        self._error(line, f"{what} must be a number up to {most:,g}, not {quoted(str(value))}")
        return 0.0

    def _warn_of_unknown(self, entry: _JsonObject, *known: str) -> None:
        """Warns of the members that are not `known`, once for each set of them."""
        unknown = tuple(key for key in entry if key not in known)
        if not unknown or unknown in self.reporter.notices:
            return
        absent = [key for key in known if key not in entry]
        guesses: list[str] = []
        for key in unknown[:_MOST_HINTS]:
            guesses += nearest(key, absent)[:1]
        message = f"{listed(unknown, 'and')} cannot be danced{did_you_mean(guesses)}"
        self.reporter.warn(entry.line, message, once_for=unknown)

    def _check_count(self, entries: Sized) -> None:
        if len(entries) > _MAX_POSES:
            self.reporter.fail(1, f"over the limit of {_MAX_POSES:,} poses")

    def _error(self, line: int, message: str) -> None:
        """Notes an error. A whole file may be on one line, so a line keeps each different error."""
        self.reporter.keep(NudesError(message, self.reporter.source, line), once_for=message)


def _resting_way(part: Part) -> Way:
    """At rest the face looks forward, and the arms hang."""
    return Way(0.0) if part == HEAD else DOWN


def _signs_of(poses: list[KeyPose]) -> Iterator[Sign]:
    """Yields a sign for whatever changes in each pose. The poses are in order of their ends."""
    ways = {part: _resting_way(part) for part in SUITE_PARTS.values()}
    front = 0.0
    elbow_arrivals: dict[int, float] = {}  # By side, when the upper arm last ended a movement.
    for pose in poses:
        beat, length = _timing(pose, first_time=poses[0].end)
        is_start = beat == START
        lines = (pose.line,)
        # The reverse order of their names puts each upper arm before its forearm.
        for part, way in sorted(pose.ways.items(), reverse=True):
            has_changed = way != ways[part]
            if part.name == "upper-arm" and has_changed:
                elbow_arrivals[part.side] = pose.end
            # An upper arm would carry its forearm along, so the forearm's direction is said again.
            is_carried = part.name == "forearm" and elbow_arrivals.get(part.side) == pose.end
            if has_changed or is_start or is_carried:
                kind = "faces" if part == HEAD else "points"
                yield Sign(kind, part, ways=(way,), lines=lines).at(beat, length)
            ways[part] = way
        if pose.front is not None and pose.front != front:
            if is_start:
                sign = Sign("front", amount=pose.front % 360, lines=lines)
            else:
                sign = Sign("turn", Part("foot"), amount=round(pose.front - front, 4), lines=lines)
            yield sign.at(beat, length)
            front = pose.front
    # A last sign makes the score as long as the gesture, even if its last pose changes nothing.
    last = poses[-1]
    yield Sign("held", HEAD, lines=(last.line,)).at(max(last.end, 0), 0)


def _timing(pose: KeyPose, first_time: float) -> tuple[float, float]:
    """Returns the beat and the length of a pose's signs.

    A pose is the starting position if it is reached by time 0, or is the first and takes no time.
    """
    if pose.end <= 0 or pose.start == pose.end == first_time:
        return START, 1.0
    start = max(pose.start, 0.0)
    return start, max(pose.end - start, _SHORTEST_MOVEMENT)
