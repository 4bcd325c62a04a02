"""Parts a line's tokens into clauses, and tells how each stands to the step before it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..data.model import A_CLOSE
from ..vocabulary import ARMS, CROSSING, PACE, SENSE, SIDE, TRAVEL, TRAVEL_OF_WAY, TURNS, WAY
from .calls import Call
from .repeats import can_take
from .tokens import NUMBER, PHRASE, STEP, Token

# A second modifier of one of these kinds dances the step again, as in `tendu front, side`.
DIRECTIONS = (WAY, TRAVEL, CROSSING, SENSE)
ARM_VERBS = ("open", "unfold", "lower", "lift", "up", "down", "out")
_WHOLE_TURNS = ("single", "double", "triple", "quadruple")
_ARMS_GO_ON = (["open"], ["back"], ["return"], ["allongé"], ["allonge"])
_TOWARD = ("to", "finish", "land")
_REPEATING = ("en croix", "reversed", "other side")


class Clause(NamedTuple):
    """The tokens between two commas or the like, and the mark or the word before them."""

    opener: str
    tokens: list[Token]

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    @property
    def is_of_arms(self) -> bool:
        return any(token.says("arms") or token.kind == ARMS for token in self.tokens)

    @property
    def has_feet(self) -> bool:
        return any(token.ordinal for token in self.tokens)

    @property
    def says_how_many(self) -> bool:
        """Whether it has a number that is not of counts or of a corner."""
        is_counted = any(token.says("counts", "bars", "corner") for token in self.tokens)
        return self.has(NUMBER) and not is_counted

    def duration(self, counts_per_bar: float) -> tuple[float, bool] | None:
        """Returns its counts, if it says nothing else, and whether they are for each step."""
        words = [token for token in self.tokens if not token.says("the", "for", "in")]
        is_each = bool(words) and words[-1].name == "each way"
        words = words[:-1] if is_each else words
        if self.opener == "(" and len(words) == 1 and words[0].typed.isdecimal():
            return (words[0].number, is_each) if len(self.tokens) == 1 + is_each else None
        if len(words) != 2 or words[0].kind != NUMBER or not words[1].says("counts", "bars"):
            return None
        return words[0].number * (counts_per_bar if words[1].says("bars") else 1), is_each

    def with_implied_step(self, before: Call, implied: dict[str, Token]) -> "Clause":
        """Puts in the step that is left out of `2 demis, 1 grand` or `double en dehors`."""
        words = [token for token in self.tokens if token.kind != NUMBER and not token.says("the")]
        if not words or words[0].kind not in implied or self.is_of_arms:
            return self
        if any(token.kind in (STEP, PHRASE) and not token.ordinal for token in self.tokens):
            return self
        word = words[0]
        step = implied[word.kind]
        if word.kind == TURNS:
            forms = [form for each in before.all_steps[:1] for form in each.forms]
            is_modifier = any(e.has("turn", "jump", "step") or word.term in e.words for e in forms)
            is_counted = self.tokens[0].kind == NUMBER and self.tokens[0].typed != "one"
            is_implied = word.name in _WHOLE_TURNS and not before.phrase
            is_implied &= not is_modifier or (is_counted and before.steps == step.steps)
        else:
            is_implied = not before.is_named or before.steps == step.steps
        if not is_implied:
            return self
        place = self.tokens.index(word) + 1
        step = step._replace(start=word.start, end=word.end)
        return self._replace(tokens=[*self.tokens[:place], step, *self.tokens[place:]])

    def could_go_on_with_arms(self, before: Call) -> bool:
        """Whether it may be only another position of the arms, as in `arms first, second`."""
        words = [token for token in self.tokens if token.typed not in ARM_VERBS]
        typed = [token.typed for token in self.tokens]
        is_open = any("second" in arms.position for arms in before.arms[-1:])
        is_return = typed in _ARMS_GO_ON or (is_open and not words)
        is_aside = self.tokens[0].typed in ("unfold", "open")
        return is_return or (
            bool(words) and all(may_be_arms(e) or (is_aside and e.kind == WAY) for e in words)
        )

    @property
    def repetitions(self) -> list[Token]:
        """Its tokens, if they only say how to repeat what is before it, as `twice` does."""
        words = [token for token in self.tokens if not token.says("the", "x", "to", "on")]
        is_all = all(token.kind == NUMBER or token.name in _REPEATING for token in words)
        return words if is_all else []

    def goes_on_from(self, before: Call) -> bool:
        """Whether it opens a line with more of the last line's step, as `8 in second` does."""
        has_step = any(e.kind in (STEP, PHRASE) and not e.ordinal for e in self.tokens)
        is_ending = any(token.says("closing", "finish", "land") for token in self.tokens)
        if has_step or is_ending or self.has_own_step(before) or self.is_of_arms:
            return False
        return (self.has(*DIRECTIONS) and not self.has_feet) or (
            self.says_how_many and (self.has_feet or self.has(SIDE, PACE))
        )

    def step_to_resume(self, earlier: Sequence[Call]) -> Call | None:
        """Returns the step that `2 side` means in `2 tendus front, plié, 2 side`.

        It is the last that can go that way. There is none if the very last one can.
        """
        directions = [token.term for token in self.tokens if token.kind in DIRECTIONS]
        named = [call for call in earlier if call.is_named]
        if not (directions and named and self.tokens[0].kind == NUMBER):
            return None
        if named[-1].phrase or not self.goes_on_from(named[-1]):
            return None
        able = [call for call in named if can_take(call, directions[0])]
        return able[-1] if able and able[-1] is not named[-1] else None

    def has_own_step(self, before: Call) -> bool:
        """Whether it begins a call, and does not only modify the one before."""
        for index, token in enumerate(self.tokens):
            if token.kind not in (STEP, PHRASE) or (token.ordinal and self.is_of_arms):
                continue
            earlier = self.tokens[:index]
            is_for_arms = token.typed in ARM_VERBS or (token.steps and token.steps[0].is_pose)
            if is_for_arms and any(e.says("arms") or e.kind == ARMS for e in earlier):
                continue
            if any(each.says("closing") for each in earlier) or is_close_of(before, token):
                return False
            if token.ordinal and before.is_named:
                is_listed = "in" in before.feet and len(self.tokens) == 1
                is_ending = any(each.says(*_TOWARD) for each in earlier)
                if any(each.says("last") for each in earlier):
                    return False
                if is_ending:
                    return not ends_closed(before)
                return not (is_listed or any(e.says("in", "from") for e in earlier))
            is_pose = bool(token.steps) and token.steps[0].is_pose
            is_in = any(e.says("in") or (e.says("land") and before.is_named) for e in earlier)
            return not (is_pose and before.is_named and is_in)
        return False

    def varies(self, before: Call) -> bool:
        """Whether it asks for the step before again, in another way, as in `2 front, 2 side`."""
        is_about_else = self.is_of_arms or any(
            token.says("closing", "finish", "land", "last") for token in self.tokens
        )
        if before.times > 1 and before.side and all(each.kind == SIDE for each in self.tokens):
            return False
        if is_about_else and not self.has(NUMBER):
            return False
        if is_close_of(before, self.tokens[0]):
            return False
        is_another_way = self.has(*DIRECTIONS, SIDE) or self.has_feet
        if is_another_way and self.says_how_many and before.text and before.times > 1:
            return True
        if before.phrase and self.repetitions and self.tokens[0].kind != NUMBER:
            return self.opener == "then"
        if any(TRAVEL_OF_WAY.get(before.terms.get(WAY, "")) == e.name for e in self.tokens):
            return False
        has_direction = WAY in before.terms or TRAVEL in before.terms
        return (
            (self.has(WAY, TRAVEL) and has_direction)
            or any(self.has(kind) and kind in before.terms for kind in (CROSSING, SENSE))
            or (self.has(SIDE) and before.side is not None)
            or (
                self.has_feet and "in" in before.feet and not any(e.says("to") for e in self.tokens)
            )
        )


def clauses_in(tokens: list[Token]) -> list[Clause]:
    """Returns those that have any words."""
    clauses = [Clause("", [])]
    for index, token in enumerate(tokens):
        # In `2 tendus front 2 side`, each number begins a clause.
        after = next((each for each in tokens[index + 1 :] if not each.says("to", "the")), token)
        if (
            token.kind == NUMBER
            and after.kind == WAY
            and clauses[-1].has(WAY)
            and clauses[-1].has(NUMBER)
        ):
            clauses.append(Clause(",", []))
        if not token.says("then", "and"):
            clauses[-1].tokens.append(token)
        elif token.typed == "then" and not clauses[-1].tokens:
            clauses[-1] = Clause("then", [])
        elif clauses[-1].tokens or token.typed in ("(", ")"):
            clauses.append(Clause(token.typed, []))
    return [each for each in clauses if each.tokens]


def may_be_arms(token: Token) -> bool:
    return bool(token.ordinal) or token.kind == ARMS or token.says("the", "to", "through", "in")


def ends_closed(call: Call) -> bool:
    endings = (step.forms[0].moments[-1] for step in call.all_steps[:1])
    return any(ending.has("close", "fifth") for ending in endings)


def is_close_of(call: Call, token: Token) -> bool:
    """Whether the token is a close that the call's step ends with anyway."""
    return bool(token.steps) and A_CLOSE in token.steps[0].traits and ends_closed(call)
