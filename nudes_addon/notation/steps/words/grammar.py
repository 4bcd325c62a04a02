"""Reads the words of one line as calls of steps.

Commas part clauses. A clause with a step in it begins a new call, and one without goes with the
step before it. Inside a clause, a modifier goes with the step before it too, except that numbers
and words such as `grand` and `double` go with one that follows at once.
"""

from dataclasses import replace

from ....problems import quoted
from ...text.words import Reporter
from ..data.model import A_CLOSE, A_HOLD, ARMS_ALONE, FINISH, ORDINALS
from ..data.parts import FEET_NAMES
from ..vocabulary import (
    ARM_POSITIONS,
    ARMS,
    ARMS_BY_WORD,
    CROSSING,
    GRAMMAR,
    LEVEL,
    MARK,
    PACE,
    SIDE,
    SIZE,
    TRAVEL,
    TURNS,
    WAY,
    WAY_OF_TRAVEL,
    School,
    Term,
)
from .calls import FEET, LAST, Arms, Call, Group, Item, Side
from .clauses import ARM_VERBS, DIRECTIONS, Clause, clauses_in, is_close_of, may_be_arms
from .repeats import MAX_STEPS, TOO_MANY_STEPS, repeats_of
from .tokens import NUMBER, PHRASE, STEP, Token

_PREFIXES = (NUMBER, SIZE, TURNS, PACE)
REPEAT = "repeat"  # It stands for the phrase of a call that only holds the modifiers of a repeat.
_PREPOSITIONS = ("to", "from", "in", "on", "through", "corner")
_IDLE_AFTER_STEP = ("steps", "up", "down", "stretched")  # As in `run 3 steps` and `rise up`.
_LEVEL_OF_STEP = {"plié": "en fondu", "relevé": "on relevé", "sous-sus": "on relevé"}


class LineReader:
    """Reads one line's tokens, once.

    Attributes:
        items: What has been read, the last of which takes any modifiers that follow.
        mode: `arms` or `closing` while the words are about that, and else "".
        preposition: The last one, until a word has used it.
    """

    def __init__(
        self, text: str, line: int, school: School, counts_per_bar: float, reporter: Reporter
    ) -> None:
        self.text = text
        self.line = line
        self.school = school
        self.counts_per_bar = counts_per_bar
        self.reporter = reporter
        self.items: list[Item] = []
        self.call = Call(line)
        self.tokens: list[Token] = []  # Those of the clause that are left, the next one last.
        self.mode = ""
        self.preposition = ""
        self.arm_side = ""
        self.clause_start = 0  # The number of the first item of the clause.
        self.has_step = False  # Whether the clause has had one.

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
            if not self._repeats_all(clause, bracket if clause.opener == ")" else 0):
                self._clause(clause)
        self._end_call()
        return self.items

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

    def _clause(self, clause: Clause) -> None:
        self.tokens = clause.tokens[::-1]
        self.preposition = self.arm_side = ""
        self.has_step = False
        is_only_arms = self.mode == "arms" and clause.could_go_on_with_arms
        is_only_ways = self.mode == "closing" and all(each.kind == WAY for each in clause.tokens)
        if not (is_only_arms or (is_only_ways and self.call.times > 1)):
            self.mode = ""
            if clause.has_own_step(self.call):
                self._end_call()
            elif self.call.is_named and self.call.text and clause.varies(self.call):
                self._again(clause)
        if clause.opener not in ("and", "&") or self.call.is_named:
            self.clause_start = len(self.items)
        while self.tokens:
            token = self.tokens.pop()
            self._take(token)
            self._extend_to(token)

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

    def _leads_to_step(self, token: Token) -> bool:
        if self.preposition in ("corner", "x"):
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
        elif token.name in _PREPOSITIONS or token.name == "x":
            self.preposition = token.name
        elif token.name in ("counts", "bars"):
            self.reporter.fail(self.line, f"{quoted(token.typed)} needs a number before it")

    def _take_arms(self, token: Token) -> bool:
        """Reads a word that follows `arms`. Returns False if it is about something else."""
        by_word = ARMS_BY_WORD.get(token.name) or ARMS_BY_WORD.get(token.typed)
        if token.ordinal:
            position = self.school.arms[ORDINALS.index(token.ordinal)]
        elif token.kind == ARMS:
            position = ARM_POSITIONS[token.name]
        elif by_word:
            position = by_word
        else:
            if not token.says("the", "to", "in", "through", "from", "arms"):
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
            traits = step.traits if step else frozenset()
            self.mode = "arms" if ARMS_ALONE in traits else "closing" if A_CLOSE in traits else ""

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
            e.places_feet or "way" in e.slots or e.moments[-1].has(*FEET_NAMES) for e in forms
        )
        return self.preposition != "to" or can_end_there or not forms

    def _takes_pose(self) -> bool:
        """Whether a pose modifies the call. One that a turn is to finish in follows it."""
        turns = any(step.forms[0].moments[-1].role == FINISH for step in self.call.all_steps[:1])
        is_ending = turns and self.preposition == "to"
        is_pose = any(step.is_pose or A_CLOSE in step.traits for step in self.call.steps[:1])
        return self.call.is_named and self.call.pose is None and not (is_ending or is_pose)

    def _take_feet(self, token: Token) -> None:
        if self.mode == "closing":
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
            if token.number not in self.school.points:
                self.reporter.fail(
                    self.line, f"the walls and corners go from 1 to 8, not {token.typed}"
                )
            call.point = self.school.points.index(int(token.number))
        elif self._next_says("counts", "bars"):
            is_bars = self._next_says("bars")
            while not (unit := self.tokens.pop()).says("counts", "bars"):
                pass
            self.tokens.append(unit._replace(name="the"))
            if call.terms.get(CROSSING) == "dessus" and "over " + token.typed in self.text.lower():
                del call.terms[CROSSING]
            call.counts = token.number * (self.counts_per_bar if is_bars else 1)
        elif call.steps and A_HOLD in call.steps[0].traits and not self._is_times():
            call.counts = token.number
        elif call.is_named and len(self.items) > self.clause_start:
            self._end_call()
            self._repeat_from(self.clause_start, token)
        else:
            call.times *= self._whole(token)
            call.is_numbered = True
            if call.times > MAX_STEPS:
                self.reporter.stop(self.line, TOO_MANY_STEPS)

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
        role = self.preposition if self.preposition == "to" else ""
        if self._next_says("leg"):
            role = "on" if self.preposition == "on" else "leg"
        if self.call.side and self.call.side.name != token.name and self.call.is_named:
            if self.call.side.role != role and self.has_step:
                # In `pirouette to the right on the left leg`, the leg says all.
                self.call.side = self.call.side if role in ("", "to") else Side(token.name, role)
                return
            self._again(Clause("", [token]))
        self.call.side = Side(token.name, role)

    def _take_term(self, token: Token) -> None:
        term = Term(token.kind, token.name)
        call = self.call
        way = WAY_OF_TRAVEL.get(term.name, term.name)
        if self.mode == "closing" and term.kind in (WAY, TRAVEL, LEVEL):
            call.closing[LEVEL if term.kind == LEVEL else WAY] = way
            call.closings += (way,) * (term.kind != LEVEL)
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
