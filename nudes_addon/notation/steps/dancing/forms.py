"""Finds the forms of a step that a call's words allow, and what the other words then mean."""

from dataclasses import dataclass

from ....problems import listed, quoted
from ..data.model import Form, Step
from ..vocabulary import (
    BARRE,
    CROSSING,
    FACING,
    FRONT,
    HEAD,
    HEIGHT,
    LEVEL,
    MARK,
    OPPOSITES,
    PACE,
    PATH,
    SENSE,
    SIDE,
    SIZE,
    TRAVEL,
    TRAVEL_OF_WAY,
    TURNS,
    WAY,
    WAY_OF_TRAVEL,
    School,
    Term,
)
from ..words.calls import Call

_DIRECTIONS = (WAY, TRAVEL, CROSSING, SENSE)
_SLOTS = {WAY: {"way", "opposite"}, TRAVEL: {"travel"}, HEIGHT: {"height"}, TURNS: {"turns"}}
_FOR_ANY_STEP = (FACING, HEAD, PACE, PATH, LEVEL, FRONT, BARRE)
_MARKS_FOR_ANY_STEP = (
    *("en tournant", "allongé", "alternating", "each way", "reversed"),
    *("other side", "same leg", "inside leg", "outside leg", "front foot", "back foot"),
)
# A leg that is to go round to the back goes outward.
_CIRCLES_TO = {"derrière": [Term(SENSE, "en dehors")], "devant": [Term(SENSE, "en dedans")]}
_FEET_VERBS = ("close", "third", "fourth", "fifth", "<feet>")
_TRAVEL_VERBS = ("step", "slide", "jump")


@dataclass(frozen=True)
class Reading:
    """One form of a step, as a call asks for it.

    Attributes:
        terms: By kind, the modifiers that are written or usual, and that the form does not name.
        marks: Likewise, the marks.
        feet: The call's positions of the feet, less any that turned out to be a direction.
    """

    step: Step
    form: Form
    terms: dict[str, str]
    marks: frozenset[str]
    feet: dict[str, str]

    def says(self, name: str) -> bool:
        return name in self.terms.values() or any(word.name == name for word in self.form.words)


def readings_of(call: Call, step: Step, school: School) -> list[Reading]:
    """Returns the forms that can take all of a call's words, the likeliest first."""
    forms = [f for f in step.forms if not f.schools or school.name.lower() in f.schools]
    written, feet = _as_meant(call, step)
    found = _fitting(step, forms, written, feet)
    for term in sorted(written):
        # In `sissonne fermée back`, the word is one that the step knows, but not in that form.
        for other in _loose_meanings(term):
            found = found or _fitting(step, forms, written - {term} | {other}, feet)
    if found and call.is_reversed != ("reversed" in call.marks):
        first = found[0]
        meant = {*first.form.words, *map(Term._make, first.terms.items())}
        flipped = {_opposite(term) for term in meant if term.name in OPPOSITES}
        kept = {term for term in written if term.name not in OPPOSITES}
        return _fitting(step, forms, kept | flipped, feet) or found
    return found


def refusal(call: Call, step: Step) -> str:
    """Returns the message for a call that no form of its step can take."""
    written, _ = _as_meant(call, step)
    alone = [t for t in sorted(written) if not any(_takes(form, t) for form in step.forms)]
    chosen = alone or [t for t in sorted(written) if any(t in form.words for form in step.forms)]
    words = listed((term.name for term in chosen), "and")
    names = dict.fromkeys(word.name for form in step.forms for word in form.words)
    advice = f"; it has forms for {listed(names, 'and')}" if names else ""
    return f"{quoted(step.name)} cannot be danced {words or 'in this school'}{advice}"


def _opposite(term: Term) -> Term:
    return term._replace(name=OPPOSITES[term.name])


def _as_meant(call: Call, step: Step) -> tuple[set[Term], dict[str, str]]:
    """Returns a call's modifiers and feet, with a loose word put as this step has it."""

    def is_known(term: Term) -> bool:
        return any(_takes(form, term) for form in step.forms)

    written = {term for term in call.written if term.name != "en croix"}
    feet = dict(call.feet)
    has_direction = WAY in call.terms or TRAVEL in call.terms
    aside = Term(WAY, "à la seconde")
    has_feet = any(form.places_feet for form in step.forms)
    for role in ("", "to", "in"):
        is_aside = feet.get(role) == "second" and not (has_feet or has_direction)
        if is_aside and any(map(is_known, (aside, *_loose_meanings(aside)))):
            del feet[role]
            written.add(aside)
    # Cecchetti's school names the directions of a leg as fourth devant and fourth derrière.
    if WAY in call.terms and any("way" in form.slots for form in step.forms):
        feet = {role: each for role, each in feet.items() if each != "fourth" or role == "from"}
    if call.terms.get(FACING) == "écarté" and is_known(aside):
        # Écarté devant and derrière are both to the side.
        written = {term for term in written if term.kind != WAY} | {aside}
    if call.pose:
        written |= _implied_by_pose(call.pose, step, has_direction)
    if call.side and not has_direction:
        takes_plain_side = any(term.kind == SIDE for term in step.forms[0].usual)
        is_way = call.side.role == "to" or (takes_plain_side and not call.side.role)
        if (
            is_way
            and not (call.pose or CROSSING in call.terms)
            and is_known(Term(TRAVEL, "de côté"))
        ):
            written.add(Term(TRAVEL, "de côté"))

    meant = set()
    for term in written:
        others = _loose_meanings(term)
        is_kept = is_known(term) or not any(map(is_known, others))
        meant.add(term if is_kept else next(filter(is_known, others)))
    return meant, feet


def _implied_by_pose(pose: Call, step: Step, has_direction: bool) -> set[Term]:
    """A développé to arabesque goes derrière, and a sissonne to arabesque is ouverte."""
    named = {word for form in step.forms for word in form.words}
    implied = named & {Term(MARK, "ouverte")}
    usual = pose.steps[0].forms[0]
    ways = [pose.terms.get(WAY), *(e.name for e in (*usual.words, *usual.usual) if e.kind == WAY)]
    way = next(filter(None, ways), None)
    if (
        way
        and step.forms[0].is_gesture
        and not has_direction
        and any(_takes(e, Term(WAY, way)) for e in step.forms)
    ):
        implied.add(Term(WAY, way))
    return implied


def _loose_meanings(term: Term) -> list[Term]:
    if term.kind == WAY:
        return [Term(TRAVEL, TRAVEL_OF_WAY[term.name]), *_CIRCLES_TO.get(term.name, ())]
    if term.name in WAY_OF_TRAVEL:
        return [Term(WAY, WAY_OF_TRAVEL[term.name])]
    loose = {"demi": [Term(TURNS, "half"), Term(LEVEL, "on relevé")], "low": [Term(SIZE, "petit")]}
    loose |= {"high": [Term(SIZE, "grand")], "half": [Term(SIZE, "demi")]}
    return loose.get(term.name, [])


def _takes(form: Form, term: Term) -> bool:
    """Whether a form names a modifier, or has a slot for it, or a general rule can dance it."""
    if term in form.words or term in form.usual or form.slots & _SLOTS.get(term.kind, set()):
        return True
    if term.kind == MARK and term.name in ("changé", "sans changer"):
        return form.has(*_FEET_VERBS)
    if term.kind == SIZE:
        return term.name != "demi" and ("height" in form.slots or form.has(*_TRAVEL_VERBS))
    if term.kind == TURNS:
        return term.name == "single" or form.has("jump", "step") or term.name in ("quarter", "half")
    return term.kind in _FOR_ANY_STEP or term.name in _MARKS_FOR_ANY_STEP


def _fitting(
    step: Step, forms: list[Form], written: set[Term], feet: dict[str, str]
) -> list[Reading]:
    is_turned = any(term.name == "en tournant" or term.kind == TURNS for term in written)
    named = {word for form in forms for word in form.words}
    readings = []
    for form in forms:
        left = written - set(form.words)
        # A general rule does not stand in for a form that the step has.
        is_passed_over = any(
            t in named and not form.slots & _SLOTS.get(t.kind, set()) for t in left
        )
        can_take = all(_takes(form, t) or (t.kind == SENSE and is_turned) for t in left)
        unasked = set(form.words) - written - set(forms[0].words)
        if can_take and not is_passed_over and all(word.kind in _DIRECTIONS for word in unasked):
            readings.append(_reading(step, form, left, feet))
    return sorted(readings, key=lambda each: -len(written.intersection(each.form.words)))


def _reading(step: Step, form: Form, left: set[Term], feet: dict[str, str]) -> Reading:
    own = {term.kind: term.name for term in left if term.kind != MARK}
    usual = {term.kind: term.name for term in form.usual if term.kind not in (MARK, SIDE)}
    if "height" in form.slots and own.get(HEIGHT, "en l'air") == "en l'air":
        by_size = {"petit": "low", "grand": "90°"}.get(own.get(SIZE, ""))
        is_grounded = HEIGHT in own and usual.get(HEIGHT) == "à terre"
        own.pop(HEIGHT, None)
        if by_size or is_grounded:
            own[HEIGHT] = by_size or "45°"
    if WAY in own and TRAVEL not in own and "travel" in form.slots and "way" not in form.slots:
        own[TRAVEL] = TRAVEL_OF_WAY[own.pop(WAY)]
    marks = frozenset(term.name for term in left if term.kind == MARK)
    return Reading(step, form, usual | own, marks, feet)
