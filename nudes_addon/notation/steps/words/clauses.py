"""Parts a line's tokens into clauses, and tells how each stands to the step before it."""

from typing import NamedTuple

from ..data.model import A_CLOSE
from ..vocabulary import ARMS, CROSSING, PACE, SENSE, SIDE, TRAVEL, WAY
from .calls import Call
from .tokens import NUMBER, PHRASE, STEP, Token

# A second modifier of one of these kinds dances the step again, as in `tendu front, side`.
DIRECTIONS = (WAY, TRAVEL, CROSSING, SENSE)
ARM_VERBS = ("open", "unfold", "lower", "lift", "up", "down", "out")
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
    def could_go_on_with_arms(self) -> bool:
        """Whether it may be only another position of the arms, as in `arms first, second`."""
        words = [token for token in self.tokens if token.typed not in ARM_VERBS]
        is_return = [token.typed for token in self.tokens] in (["open"], ["back"], ["return"])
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
        if self.has_own_step(before) or self.is_of_arms:
            return False
        has_feet = any(token.ordinal for token in self.tokens)
        is_counted = any(token.says("counts", "bars", "corner") for token in self.tokens)
        return self.has(*DIRECTIONS) or (
            self.has(NUMBER) and not is_counted and (has_feet or self.has(SIDE, PACE))
        )

    def has_own_step(self, before: Call) -> bool:
        """Whether it begins a call, and does not only modify the one before."""
        for index, token in enumerate(self.tokens):
            if token.kind not in (STEP, PHRASE) or (token.ordinal and self.is_of_arms):
                continue
            earlier = self.tokens[:index]
            if any(each.says("closing") for each in earlier) or is_close_of(before, token):
                return False
            if token.ordinal and before.is_named:
                is_listed = "in" in before.feet and len(self.tokens) == 1
                is_ending = any(each.says("to") for each in earlier) and ends_closed(before)
                return not (is_listed or is_ending or any(e.says("in", "from") for e in earlier))
            is_pose = bool(token.steps) and token.steps[0].is_pose
            return not (is_pose and before.is_named and any(each.says("in") for each in earlier))
        return False

    def varies(self, before: Call) -> bool:
        """Whether it asks for the step before again, in another way, as in `2 front, 2 side`."""
        is_about_else = self.is_of_arms or any(token.says("closing") for token in self.tokens)
        if is_about_else and not self.has(NUMBER):
            return False
        if is_close_of(before, self.tokens[0]):
            return False
        has_feet = any(token.ordinal for token in self.tokens)
        if self.has(*DIRECTIONS, SIDE) or has_feet:
            is_counted = any(token.says("counts", "bars", "corner") for token in self.tokens)
            if self.has(NUMBER) and not is_counted and before.text and before.times > 1:
                return True
        if before.phrase and self.repetitions and self.tokens[0].kind != NUMBER:
            return self.opener == "then"
        has_direction = WAY in before.terms or TRAVEL in before.terms
        return (
            (self.has(WAY, TRAVEL) and has_direction)
            or any(self.has(kind) and kind in before.terms for kind in (CROSSING, SENSE))
            or (self.has(SIDE) and before.side is not None)
            or (has_feet and "in" in before.feet and not any(e.says("to") for e in self.tokens))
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
