"""Carries a position over from frame to frame, and reconciles double and single foot signs."""

from dataclasses import replace
from typing import Any

from ...text.words import Reporter
from ..model import LIMBS, PLIES, TRUNK, UNWRITTEN, LimbSigns, Position
from .signs import Mark, Signs, Stay
from .slips import LostLines

_KNEE_LINE = 1.05
# The keywords of the lines that decide which feet bear weight.
ON_WEIGHT = ("feet", "lfoot", "rfoot", "lknee", "rknee", "position", "step", "slide", *PLIES)


class Carrier:
    def __init__(self, reporter: Reporter) -> None:
        self.reporter = reporter
        self.position = UNWRITTEN
        self.lost_lines = LostLines(reporter)
        self._last_feet: dict[str, Any] = {}  # as written in the last frame that had any
        # By part of the trunk, the lifted leg of the named position that gave it its sign.
        self._balanced_legs: dict[str, str] = {}

    def apply(self, signs: Signs) -> None:
        values, was = signs.values, self.position
        arms = {limb: _written(signs, limb) or was.limbs[limb] for limb in ("larm", "rarm")}
        legs = self._legs(signs)
        self.position = Position(
            arms | legs,
            self._trunk(signs, legs),
            values.get("facing", was.facing),
            values.get("turnout", was.turnout),
        )
        self.lost_lines.add(signs, was, self.position)

    def _trunk(self, signs: Signs, legs: dict[str, LimbSigns]) -> dict[str, tuple[float, ...]]:
        """Returns the trunk's signs, which stay until they are written again.

        Those of a whole-body position, such as an arabesque, are there to balance its lifted leg.
        So they end when another named position takes that leg elsewhere.
        """
        was = self.position
        trunk = dict(was.trunk)
        for part, limb in list(self._balanced_legs.items()):
            is_replaced = signs.is_named and legs[limb] != was.limbs[limb]
            if is_replaced:
                trunk[part] = UNWRITTEN.trunk[part]
            if is_replaced or part in signs.values:
                del self._balanced_legs[part]

        written = [part for part in TRUNK if part in signs.values]
        for limb, leg in legs.items():
            is_lifted_here = LIMBS[limb][0] in signs.values and leg.rise is None
            if signs.is_named and is_lifted_here:
                self._balanced_legs |= dict.fromkeys(written, limb)
        return trunk | {part: signs.values[part] for part in written}

    def _legs(self, signs: Signs) -> dict[str, LimbSigns]:
        was = self.position
        if signs.values.keys().isdisjoint(ON_WEIGHT):
            return {limb: was.limbs[limb] for limb in ("lleg", "rleg")}
        legs = {limb: self._leg(signs, limb) for limb in ("lleg", "rleg")}
        if feet := {k: v for k, v in signs.values.items() if k in ("feet", "lfoot", "rfoot")}:
            self._last_feet = feet
        if not any(replace(was, limbs=legs).bearing()):
            # A low knee alone would mask the last foot off the floor, so it is a plié.
            for (limb, leg), bore in zip(legs.items(), was.bearing(), strict=True):
                if bore and leg.end is None and leg.joint and leg.joint.y <= _KNEE_LINE:
                    legs[limb] = replace(was.limbs[limb], joint=leg.joint, plie=None, line=leg.line)
        if all(leg.contact for leg in legs.values()):
            line = max(leg.line for leg in legs.values())
            message = "both feet are in contact, but each needs the other leg to touch"
            self.reporter.error(line, message, relies_on=ON_WEIGHT)
            self.reporter.unread.setdefault("feet", line)
        return self._with_plies(signs, legs)

    def _with_plies(self, signs: Signs, legs: dict[str, LimbSigns]) -> dict[str, LimbSigns]:
        """A plié acts after the other signs, on the legs that those leave standing."""
        bearing = dict(zip(legs, replace(self.position, limbs=legs).bearing(), strict=True))
        for keyword in (each for each in PLIES if each in signs.values):
            (degrees, y), line = signs.values[keyword], signs.lines[keyword]
            standing = [limb for limb in PLIES[keyword] if bearing[limb]]
            for limb in standing:
                legs[limb] = _stayed(legs[limb], Stay(y), line).in_plie(degrees, limb[0])
            if not standing:
                message = f"`{keyword}` is for a leg that bears weight, and here there is none"
                self.reporter.error(line, message, relies_on=ON_WEIGHT)
        return legs

    def _leg(self, signs: Signs, limb: str) -> LimbSigns:
        (foot, knee), was = LIMBS[limb], self.position.limbs[limb]
        choices = {}
        for keyword in (foot, "feet"):
            value, line = signs.values.get(keyword), signs.lines.get(keyword, 0)
            if isinstance(value, Mark):
                choices[keyword] = LimbSigns(
                    value.place,
                    None,
                    value.contact,
                    "",
                    value.flexed,
                    line=line,
                    lift=value.lift,
                    by=value.by,
                )
            elif isinstance(value, Stay):
                if keyword == foot or self.position.bearing()[limb == "rleg"]:
                    choices[keyword] = _stayed(was, value, line)
            elif value:
                choices[keyword] = value.half(limb[0], line)
        if not choices:
            return _written(signs, limb) or was
        chosen = self._reconciled(choices, signs, was)
        if bent := signs.values.get(knee):
            return replace(chosen, joint=bent.place, plie=None, flexed=chosen.flexed or bent.flexed)
        return chosen

    def _reconciled(self, choices: dict[str, LimbSigns], signs: Signs, was: LimbSigns) -> LimbSigns:
        """The sign that has changed. If both have, the single one amends the double one."""
        if len(choices) == 1:
            return next(iter(choices.values()))
        was = replace(was, joint=None, plie=None)
        rewritten = [k for k in choices if signs.values[k] != self._last_feet.get(k)]
        changed = [k for k in rewritten if choices[k] != was]
        return choices[changed[0]] if changed else replace(was, line=max(signs.lines.values()))


def _written(signs: Signs, limb: str) -> LimbSigns | None:
    end, joint = (signs.values.get(part) for part in LIMBS[limb])
    marks = [mark for mark in (end, joint) if mark]
    if not marks:
        return None
    return LimbSigns(
        end and end.place,
        joint and joint.place,
        marks[0].contact,
        marks[0].palm or marks[-1].palm,
        marks[0].flexed or marks[-1].flexed,
        line=next(signs.lines[part] for part in LIMBS[limb] if part in signs.lines),
        wrist=marks[0].wrist,
    )


def _stayed(was: LimbSigns, stay: Stay, line: int) -> LimbSigns:
    if was.end is None:
        return was
    if stay.y is None:
        return replace(was, joint=None, plie=None, line=line)
    closed = was.closed and was.closed._replace(y=stay.y)
    closed = None if was.contact else closed
    return LimbSigns(was.end._replace(y=stay.y), closed=closed, line=line, by=was.by)
