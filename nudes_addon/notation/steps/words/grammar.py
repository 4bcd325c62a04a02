"""Reads the words of one line as calls of steps.

Commas part clauses. A clause with a step in it begins a new call, and one without goes with the
step before it. Inside a clause, a modifier goes with the step before it too, except that numbers
and words such as `grand` and `double` go with one that follows at once.
"""

from dataclasses import replace
from typing import NamedTuple

from ....problems import quoted
from ...text.words import Reporter
from ..data.model import A_CLOSE, A_HOLD, ARMS_ALONE, FINISH, ORDINALS, OWN_ARMS
from ..data.parts import FEET_NAMES
from ..stance import LEFT, RIGHT
from ..vocabulary import (
    ARM_POSITIONS,
    ARMS,
    ARMS_BY_WORD,
    CROSSING,
    FACING,
    FRONT,
    GRAMMAR,
    LEVEL,
    MARK,
    PACE,
    PATH,
    POINT,
    SIDE,
    SIZE,
    TRAVEL,
    TURNS,
    WAY,
    WAY_OF_TRAVEL,
    School,
    Term,
)
from .calls import DIRECTION_ROLES, FEET, LAST, Arms, Call, Group, Item, Side, calls_in
from .clauses import ARM_VERBS, DIRECTIONS, Clause, clauses_in, is_close_of, may_be_arms
from .repeats import MAX_STEPS, TOO_MANY_STEPS, repeats_of, size_of, takes_way
from .tokens import NUMBER, PHRASE, STEP, Token

_PREFIXES = (NUMBER, SIZE, TURNS, PACE)
REPEAT = "repeat"  # It stands for the phrase of a call that only holds the modifiers of a repeat.
_PREPOSITIONS = ("to", "from", "in", "on", "through", "corner", "x", "for")
_IDLE_AFTER_STEP = ("steps", "up", "down", "stretched")  # As in `run 3 steps` and `rise up`.
_LEVEL_OF_STEP = {"plié": "en fondu", "relevé": "on relevé", "sous-sus": "on relevé"}


class Setting(NamedTuple):
    """What all the lines of a text are read with.

    Attributes:
        implied: By the kind of a modifier, the step that is meant where that stands alone.
    """

    school: School
    counts_per_bar: float
    implied: dict[str, Token]
    reporter: Reporter


class LineReader:
    """Reads one line's tokens, once.

    Attributes:
        items: What has been read, the last of which takes any modifiers that follow.
        mode: `arms` or `closing` while the words are about that, and else "".
        preposition: The last one, until a word has used it.
    """

    def __init__(self, text: str, line: int, setting: Setting) -> None:
        self.text = text
        self.line = line
        self.school, self.counts_per_bar, self.implied, self.reporter = setting
        self.items: list[Item] = []
        self.call = Call(line)
        self.tokens: list[Token] = []  # Those of the clause that are left, the next one last.
        self.mode = ""
        self.preposition = ""
        self.arm_side = ""
        self.clause_start = 0  # The number of the first item of the clause.
        self.has_step = False  # Whether the clause has had one.
        self.ending = ""  # `finish` or `land`, if the clause has had that word.
        self.last: Token | None = None  # The clause's last token that meant something.
        self.timed = 0  # The number of the first item after the last that was given its counts.

    def read(self, tokens: list[Token], before: Call | None = None) -> list[Item]:
        """`before` is the last step of the line before, which this one may go on with."""
        clauses = clauses_in(tokens)
        if before and clauses and clauses[0].goes_on_from(before):
            plain = replace(before.copy(), line=self.line, closing={}, closings=(), arms=())
            self.call = _varied(plain, clauses[0])
        bracket = 0  # The number of the first item in the last brackets.
        for clause in clauses:
            if clause.opener == "(":
                bracket = len(self.items) + self.call.is_named
            is_read = self._times_all(clause)
            if not (is_read or self._repeats_all(clause, bracket if clause.opener == ")" else 0)):
                self._clause(clause)
        self._end_call()
        return self.items

    def _times_all(self, clause: Clause) -> bool:
        """Reads a clause such as `(4 counts)`, which is for all the steps since the last one."""
        duration = clause.duration(self.counts_per_bar)
        if duration is None or not (self.items[self.timed :] or self.call.text):
            return False
        counts, is_each = duration
        if self.call.has_trait(A_HOLD) and clause.opener != "(" and not self.call.counts:
            self.call.counts = counts
            return True
        self._end_call()
        passage = self.items[self.timed :]
        if is_each:
            for call in calls_in(Group(self.line, tuple(passage))):
                call.counts = counts * size_of(call) if call.is_named else None
        elif len(passage) == 1 and isinstance(passage[0], Call):
            passage[0].counts = counts
        else:
            self.items[self.timed :] = [Group(self.line, tuple(passage), counts)]
        self.timed = len(self.items)
        return True

    def _repeats_all(self, clause: Clause, first: int) -> bool:
        """Reads a clause such as `twice` or `reverse`, if it is about all that is before it."""
        words = clause.repetitions
        count = len(self.items) + self.call.is_named - first
        is_for_one = all(token.kind == NUMBER or token.name == "en croix" for token in words)
        if not words or count < (2 if is_for_one else 1) or self.call.phrase == REPEAT:
            return False
        self._end_call()
        for token in words:
            self._repeat_from(first, token)
        return True

    def _repeat_from(self, first: int, token: Token) -> None:
        passage = self.items[first:]
        how = Call(self.line, marks=frozenset([token.name] if token.name else []))
        times = self._whole(token) - 1 if token.kind == NUMBER else 1
        again = repeats_of(passage, how, times, self.reporter)
        self.items[first:] = [Group(self.line, (*passage, *again))]
        self.timed = min(self.timed, first)

    def _clause(self, clause: Clause) -> None:
        clause = clause.with_implied_step(self.call, self.implied)
        self.tokens = clause.tokens[::-1]
        self.preposition = self.arm_side = self.ending = ""
        self.has_step = False
        self.last = None
        is_only_arms = self.mode == "arms" and clause.could_go_on_with_arms(self.call)
        is_only_ways = self.mode == "closing" and all(each.kind == WAY for each in clause.tokens)
        if not (is_only_arms or (is_only_ways and self.call.times > 1)):
            self.mode = ""
            if clause.has_own_step(self.call):
                if not _only_sets_out(self.call):
                    self._end_call()
            elif self.call.is_named and self.call.text and clause.varies(self.call):
                self._again(clause)
        if clause.opener not in ("and", "&") or self.call.is_named:
            self.clause_start = len(self.items)
        while self.tokens:
            token = self.tokens.pop()
            self._take(token)
            self._extend_to(token)
            self.last = self.last if token.says("the", "in") else token

    def _extend_to(self, token: Token) -> None:
        start = self.call.columns[0] if self.call.text else token.start
        self.call.columns = (start, token.end)
        self.call.text = " ".join(self.text[start : token.end].split())

    def _end_call(self) -> None:
        if replace(self.call, text="", columns=(0, 0)) != Call(self.line):
            self.items.append(self.call)
        self.call = Call(self.line)

    def _again(self, clause: Clause) -> None:
        again = _varied(self.call, clause)
        self._end_call()
        self.call = again

    def _next(self) -> Token | None:
        return next((each for each in reversed(self.tokens) if not each.says("the")), None)

    def _next_says(self, *names: str) -> bool:
        following = self._next()
        return following is not None and following.says(*names)

    def _take(self, token: Token) -> None:
        if self.mode == "arms" and self._take_arms(token):
            return
        if token.kind in _PREFIXES and self.has_step and self._leads_to_step(token):
            self._end_call()
        if token.kind == GRAMMAR:
            self._take_grammar(token)
            return
        if token.kind in (STEP, PHRASE):
            self._take_step(token)
        elif token.kind == FRONT and self._is_leg_and_way(token):
            named = RIGHT if token.typed.startswith("r") else LEFT
            self.call.side = Side(named, "leg")
            way = "devant" if token.name.startswith(named) else "derrière"
            self._take_term(token._replace(kind=WAY, name=way))
        elif token.kind == POINT:
            self.call.point = int(token.name)
        elif token.kind == NUMBER:
            self._take_number(token)
        elif token.kind == SIDE:
            self._take_side(token)
        elif token.kind == ARMS:
            self.call.arms += (Arms(ARM_POSITIONS[token.name]),)
            self.mode = "arms"
        else:
            self._take_term(token)
        self.preposition = ""

    def _is_leg_and_way(self, token: Token) -> bool:
        """Whether words such as `right front` are a leg and its way, and not the feet's places."""
        step = self.call.pose or self.call
        is_of_feet = self.mode == "closing" or self.ending or (self.last and self.last.ordinal)
        is_feet = any(each.is_feet for each in step.steps[:1])
        return self.has_step and takes_way(step) and not (is_of_feet or is_feet)

    def _leads_to_step(self, token: Token) -> bool:
        if self.preposition in ("corner", "x", "for"):
            return False
        ahead = (each for each in reversed(self.tokens) if each.kind not in _PREFIXES)
        following = next((each for each in ahead if not each.says("the")), None)
        if following is None or following.kind != STEP or following.ordinal:
            return False
        # In `run 3 steps` and `pirouette 2 turns`, the number belongs to the step before.
        return not (token.kind == NUMBER and following.typed == "steps")

    def _take_grammar(self, token: Token) -> None:
        if token.name in ("arms", "closing"):
            self.mode = token.name
            self.call.closing |= {} if token.name == "arms" else {WAY: ""}
        elif token.name == "last":
            self.call.closing[LAST] = LAST
        elif token.name in ("finish", "land"):
            self.ending = token.name
            self.preposition = "to"
        elif token.name in _PREPOSITIONS:
            self.preposition = "to" if self.ending and token.name == "in" else token.name
        elif token.name in ("counts", "bars"):
            self.reporter.fail(self.line, f"{quoted(token.typed)} needs a number before it")

    def _take_arms(self, token: Token) -> bool:
        """Reads a word that follows `arms`. Returns False if it is about something else."""
        name = token.steps[0].name if token.steps and token.steps[0].is_pose else token.name
        by_word = ARMS_BY_WORD.get(name) or ARMS_BY_WORD.get(token.typed)
        if token.ordinal:
            position = self.school.arms[ORDINALS.index(token.ordinal)]
        elif token.kind == ARMS:
            position = ARM_POSITIONS[token.name]
        elif by_word:
            position = by_word
        else:
            is_joining = token.says("the", "to", "in", "through", "from", "arms", "finish")
            if not (is_joining or token.name == "allongé" or token.kind == SIDE):
                self.mode = ""
            return False
        # `Arms open to second` and `arms down to bras bas` each name one position.
        following = [each for each in reversed(self.tokens) if not each.says("the", "to", "in")]
        is_verb = token.typed in ARM_VERBS
        if not (
            is_verb and following and (following[0].ordinal or following[0].kind in (ARMS, WAY))
        ):
            arms = Arms(position, self.arm_side)
            self.call.arms += () if self.call.arms[-1:] == (arms,) else (arms,)
        return True

    def _take_step(self, token: Token) -> None:
        call = self.call
        step = (*token.steps, *token.barre_steps, None)[0]
        is_before_arms = self._next_says("arms") and not self.preposition
        if token.ordinal and is_before_arms and not self._has_later_ordinal():
            call.arms += (Arms(self.school.arms[ORDINALS.index(token.ordinal)]),)
        elif token.typed in ARM_VERBS and self._next_is_arms():
            self.mode = "arms"
        elif token.typed == "lower" and self._next_is_feet():
            self.ending = "finish"
        elif is_close_of(call, token):
            self.mode = "closing"
            call.closing.setdefault(WAY, "")
        elif self.mode == "closing" and step and step.name in _LEVEL_OF_STEP and self.preposition:
            call.closing[LEVEL] = _LEVEL_OF_STEP[step.name]
        elif token.ordinal and self._takes_feet():
            self._take_feet(token)
        elif step and step.is_pose and self._takes_pose():
            call.pose = Call(self.line, token.typed, steps=token.steps)
        elif not (token.typed in _IDLE_AFTER_STEP and self.has_step):
            if call.is_named:
                self._end_call()
            self.call.steps, self.call.barre_steps = token.steps, token.barre_steps
            self.call.phrase = token.name
            self.has_step = True
            self.call.is_plural = token.is_plural
            self.call.is_ending = bool(self.ending) or self.preposition == "to"
            if self.ending == "land" and step and step.is_feet:
                self.call.terms.setdefault(LEVEL, "en fondu")
            self._absorb_step()
            traits = step.traits if step else frozenset()
            self.mode = "arms" if ARMS_ALONE in traits else "closing" if A_CLOSE in traits else ""

    def _absorb_step(self) -> None:
        """In `step, tour jeté`, the step is the one that the jump begins with anyway."""
        before = self.items[-1] if self.items else None
        forms = [form for step in self.call.steps[:1] for form in step.forms]
        if not (isinstance(before, Call) and before.steps and before.steps[0].name == "step"):
            return
        is_jump = bool(forms) and all(e.moments[0].has("step") and e.has("jump") for e in forms)
        if is_jump and self.call.has_trait(OWN_ARMS) and not (before.pose or before.counts):
            self.items.pop()
            self.call.side = before.side and Side(before.side.name, "leg")
            self.call.columns, self.call.text = before.columns, before.text

    def _next_is_arms(self) -> bool:
        return any(each.kind == ARMS for each in self._next_aim())

    def _next_is_feet(self) -> bool:
        return any(each.ordinal for each in self._next_aim())

    def _next_aim(self) -> list[Token]:
        """Returns the token that a verb leads to, if there is one."""
        words = [each for each in reversed(self.tokens) if not each.says("the", "to", "through")]
        return words[:1]

    def _has_later_ordinal(self) -> bool:
        words = [each for each in reversed(self.tokens) if not each.says("the", "in", "to")]
        return len(words) > 1 and (may_be_arms(words[1]) or words[1].kind == SIZE)

    def _takes_feet(self) -> bool:
        """Whether a position of the feet modifies the call, and does not follow it."""
        if not self.call.is_named:
            return self.preposition in ("in", "from")
        if self.mode == "closing":
            return True
        forms = [form for step in self.call.all_steps[:1] for form in step.forms]
        can_end_there = any(
            e.places_feet or e.slots & {"way", "travel"} or e.moments[-1].has(*FEET_NAMES)
            for e in forms
        )
        return self.preposition != "to" or can_end_there or not forms

    def _takes_pose(self) -> bool:
        """Whether a pose modifies the call. One that a turn is to finish in follows it."""
        turns = any(step.forms[0].moments[-1].role == FINISH for step in self.call.all_steps[:1])
        is_ending = turns and self.preposition == "to"
        is_pose = any(step.is_pose or A_CLOSE in step.traits for step in self.call.steps[:1])
        return self.call.is_named and self.call.pose is None and not (is_ending or is_pose)

    def _take_feet(self, token: Token) -> None:
        if self.mode == "closing" or LAST in self.call.closing:
            self.mode = "closing"
            self.call.closing[FEET] = token.ordinal
        elif self.preposition != "through":
            role = self.preposition if self.preposition in ("from", "in", "to") else ""
            role = role or ("in" if "in" in self.call.feet else "")
            if self.call.feet.get(role):
                self._again(Clause("", [token]))
            self.call.feet[role] = token.ordinal

    def _take_number(self, token: Token) -> None:
        call = self.call
        if self.preposition == "corner" and not self._next_says("counts", "x"):
            self._take_point(token)
        elif self._next_says("counts", "bars"):
            self._take_duration(token)
        elif self.preposition == "on":
            self.reporter.tell(self.line, f"`on {token.typed}` is taken as a remark")
        elif self.preposition == "for" and not self._is_times():
            call.counts = token.number
        elif call.has_trait(A_HOLD) and not self._is_times():
            # In `3 frappés, hold 4`, the number is the count that is held.
            before = self.items[-1] if self.items else None
            is_next = isinstance(before, Call) and 1 < before.times == token.number - 1
            call.counts = 1 if is_next else token.number
        elif call.is_named and len(self.items) > self.clause_start:
            self._end_call()
            self._repeat_from(self.clause_start, token)
        else:
            call.times *= self._whole(token)
            call.is_numbered = True
            if call.times > MAX_STEPS:
                self.reporter.stop(self.line, TOO_MANY_STEPS)

    def _take_point(self, token: Token) -> None:
        if token.number not in self.school.points:
            message = f"the walls and corners go from 1 to 8, not {token.typed}"
            self.reporter.fail(self.line, message)
        self.call.point = self.school.points.index(int(token.number))
        if self.last and self.last.typed == "corner" and self.call.point % 2 == 0:
            message = f"{token.typed} is a wall in the {self.school.name} school, and no corner"
            self.reporter.warn(self.line, f"{message}; for another, write `school` at the top")

    def _take_duration(self, token: Token) -> None:
        call = self.call
        is_bars = self._next_says("bars")
        while not (unit := self.tokens.pop()).says("counts", "bars"):
            pass
        self.tokens.append(unit._replace(name="the"))
        if self.last and self.last.typed == "over":
            call.terms.pop(CROSSING, None)
        call.counts = token.number * (self.counts_per_bar if is_bars else 1)
        following = self._next()
        if following and following.name == "each way":
            call.counts *= size_of(call)

    def _is_times(self) -> bool:
        return self.preposition == "x" or self._next_says("x")

    def _whole(self, token: Token) -> int:
        if token.number < 1 or token.number % 1:
            self.reporter.fail(self.line, f"a step cannot be danced {token.typed} times")
        return int(token.number)

    def _take_side(self, token: Token) -> None:
        if self._next_says("arms"):
            self.arm_side = token.name
            return
        role = self.preposition if self.preposition in ("to", "on") else ""
        if self._next_says("leg") and role != "on":
            role = "leg"
        if not role and len(token.typed) == 1:
            role = "initial"
        if self.ending and role == "on":
            # The foot that a step lands on follows from the step.
            self.reporter.tell(self.line, "the foot that it lands on is left to the step")
            self.ending = ""
            return
        if self.call.side and self.call.side.name != token.name and self.call.is_named:
            if self.call.times > 1 and not self.has_step:
                self.call.marks |= {"alternating"}
                return
            if self.call.side.role != role and self.has_step:
                # In `pirouette to the right on the left leg`, the leg says all.
                self.call.side = (
                    self.call.side if role in DIRECTION_ROLES else Side(token.name, role)
                )
                return
            self._again(Clause("", [token]))
        self.call.side = Side(token.name, role)

    def _places_working_foot(self) -> bool:
        """Whether a way is that of a position of the feet, as in `finish fifth behind`."""
        call = self.call
        follows_feet = self.last is not None and self.last.ordinal in call.feet.values()
        has_own_way = takes_way(call) and (call.usual_form and call.usual_form.is_gesture)
        is_travel = takes_way(call) and "to" not in call.feet
        return follows_feet and not (has_own_way or is_travel)

    def _take_term(self, token: Token) -> None:
        term = Term(token.kind, token.name)
        call = self.call
        way = WAY_OF_TRAVEL.get(term.name, term.name)
        is_closing = self.mode == "closing" or (term.kind == LEVEL and WAY in call.closing)
        if is_closing and term.kind in (WAY, TRAVEL, LEVEL):
            call.closing[LEVEL if term.kind == LEVEL else WAY] = way
            call.closings += (way,) * (term.kind != LEVEL)
            return
        if way in ("devant", "derrière") and self._places_working_foot():
            if "to" in call.feet:
                call.closing[WAY] = way
            else:
                call.starting_way = way
            return
        if call.pose and _is_word_of(call.pose, term) and term.kind not in call.pose.terms:
            call.pose = call.pose.with_term(term)
            return
        earlier = call.terms.get(term.kind)
        if earlier and earlier != term.name and term.kind in DIRECTIONS:
            self._again(Clause("", [token]))
        elif earlier and earlier != term.name and term.kind != MARK:
            message = f"one step cannot be both {quoted(earlier)} and {quoted(term.name)}"
            self.reporter.fail(self.line, f"{message}; is a comma or a step missing?")
        self.call = self.call.with_term(term)


def _only_sets_out(call: Call) -> bool:
    """Whether it is such as `en face`, and so goes with the step after it."""
    has_more = call.is_named or call.arms or call.side or call.marks or call.counts or call.feet
    return not (has_more or call.terms.keys() - {FACING, PATH} or call.times > 1)


def _varied(call: Call, clause: Clause) -> Call:
    """Returns another call of the same step, without what the clause is about to say."""
    again = replace(call.copy(), text="", counts=None)
    for kind in (*DIRECTIONS, PACE, TURNS):
        if clause.has(*((WAY, TRAVEL) if kind in (WAY, TRAVEL) else (kind,))):
            again.terms.pop(kind, None)
    if clause.has(SIDE, WAY):
        again.side = None
        again.marks -= {"same leg", "en croix"}
        again.marks |= set() if clause.has(SIDE) else {"same leg"}
        again.feet = {role: feet for role, feet in again.feet.items() if role == "in"}
    if clause.has(NUMBER):
        again.times = 1
        again.marks -= {"en croix"}
    if any(token.ordinal for token in clause.tokens):
        again.feet = {"in": ""} if "in" in again.feet else {}
    return again


def _is_word_of(pose: Call, term: Term) -> bool:
    forms = pose.steps[0].forms
    is_height = term.kind == "height" and any("height" in form.slots for form in forms)
    return is_height or any(term in form.words for form in forms)
