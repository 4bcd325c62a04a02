"""How far each step is written to go, so that the dancer keeps to the source's path.

Steps are written in round figures, and each notation has its own rules for where a foot then lands.
So a draft is read back to learn what each step came to, and each makes up for those before it.
"""

from bisect import bisect_left

from .footwork import Landing

_MOST_MAKING_UP = 0.3  # Leg lengths that one step goes out of its way.
_NEGLIGIBLE = 0.012  # Leg lengths. A step is not made less round to make up for less.
_FARTHEST_MATCH = 4  # Ticks by which a draft's landing may be off its source's.


class Course:
    """Writers take the landings in order: they ask for each one's `aim`, and then `take` it."""

    def __init__(self, landings: list[Landing], leg_length: float) -> None:
        self._landings = landings
        self._leg_length = leg_length
        self._moves = displacements(landings)
        # By tick, how much farther a landing goes than it is written to.
        self._extras = {e.tick: self._moves[e.tick] - e.travel for e in landings}
        self._written: dict[int, complex] = {}
        self._first_miss = 0j
        self._misses = [0j, 0j]  # By foot, from where the draft has it to where it should be.

    def begin(self) -> None:
        """Sets out on a new draft."""
        self._misses = [self._first_miss] * 2

    def aim(self, landing: Landing) -> complex:
        """Returns the travel to write, in millimetres in the room."""
        making_up = self._wanted(landing) - landing.travel
        size = abs(making_up) / self._leg_length
        if size < _NEGLIGIBLE:
            return landing.travel
        return landing.travel + making_up * min(_MOST_MAKING_UP / size, 1)

    def take(self, landing: Landing, written: complex | None = None) -> None:
        """Notes the travel that a landing is written with. None is for a position of the feet."""
        written = self._written[landing.tick] = landing.travel if written is None else written
        miss = self._wanted(landing) - written
        for foot in landing.levels:
            self._misses[foot] = miss

    def _wanted(self, landing: Landing) -> complex:
        miss = sum(self._misses[foot] for foot in landing.origins) / len(landing.origins)
        return self._moves[landing.tick] + miss - self._extras[landing.tick]

    def learn(self, drafted: list[Landing]) -> bool:
        """Takes the landings that the last draft came to. Tells whether any was a surprise."""
        moves = displacements(drafted)
        first_miss = self._landings[0].place - drafted[0].place
        surprise = abs(first_miss - self._first_miss)
        self._first_miss = first_miss
        for landing in self._landings[1:]:
            if landing.tick in self._written and (own := match_of(landing, drafted)):
                extra = moves[own.tick] - self._written[landing.tick]
                surprise = max(surprise, abs(extra - self._extras[landing.tick]))
                self._extras[landing.tick] = extra
        return surprise > _NEGLIGIBLE * self._leg_length


def displacements(landings: list[Landing]) -> dict[int, complex]:
    """Returns, by tick, the way to each landing from the last ones of the feet that it leaves."""
    places = [landings[0].place] * 2
    moves = {0: 0j}
    for landing in landings[1:]:
        origin = sum(places[foot] for foot in landing.origins) / len(landing.origins)
        moves[landing.tick] = landing.place - origin
        for foot in landing.levels:
            places[foot] = landing.place
    return moves


def match_of(landing: Landing, others: list[Landing]) -> Landing | None:
    """Returns the landing of the same feet that is nearest to this one in time, if one is near."""
    first = bisect_left(others, landing.tick - _FARTHEST_MATCH, lo=1, key=lambda each: each.tick)
    near = others[first : first + 2 * _FARTHEST_MATCH + 1]
    alike = [
        each
        for each in near
        if each.levels.keys() == landing.levels.keys()
        and each.tick <= landing.tick + _FARTHEST_MATCH
    ]
    return min(alike, key=lambda each: abs(each.tick - landing.tick), default=None)
