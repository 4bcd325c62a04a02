"""The words that modify a step, and the ways in which the schools differ.

Each line of a table is one term. Its first spelling is its name, and the others mean the same.
"""

from collections.abc import Iterator
from typing import NamedTuple

from .spelling import spellings_in


class Term(NamedTuple):
    """A modifier. A step has at most one of each kind, except of MARK."""

    kind: str
    name: str


WAY = "way"  # Where the working leg points.
TRAVEL = "travel"
CROSSING = "crossing"  # Whether the working foot goes over or under.
SENSE = "sense"  # Of a turn or a circle.
SIZE = "size"
HEIGHT = "height"
TURNS = "turns"
LEVEL = "level"  # Of the standing leg.
FACING = "facing"
PATH = "path"
PACE = "pace"
HEAD = "head"
MARK = "mark"  # Any other word that picks a form of a step.
SIDE = "side"
ARMS = "arms"  # A position of the arms whose name needs no word `arms` before it.
FRONT = "front"  # The foot that is in front.
POINT = "point"  # A wall or a corner, in eighths of a turn to the right of the audience.
BARRE = "barre"
TIMES = "times"
GRAMMAR = "grammar"  # A word that only joins others.

_TERMS = {
    WAY: """
        devant, front, in front, en devant, devante, davant
        à la seconde, side, a la second, a la sec, ala seconde, alaseconde, a la 2nd, a seconde
        derrière, back, behind, in back, derier, derierre, deriere, derrire""",
    TRAVEL: """
        en avant, forward, avant, forwards, foward, an avant, on avant
        de côté, sideways, sideway, a cote, to each side, side to side
        en arrière, backward, arriere, en arier
        sur place, on the spot, in place, en place""",
    CROSSING: """
        dessus, over
        dessous, under""",
    SENSE: """
        en dehors, dehors, outward, outside, en de hors, endehors, en dehor, an dehors, en deors
        en dedans, dedans, inward, inside, en de dans, endedans, en dedant, an dedans""",
    SIZE: """
        petit, small, little
        grand, big, large, full, gran, deep
        demi""",
    HEIGHT: """
        à terre, par terre, on the floor, on floor, en terre
        low, just off the floor, off the floor, glissé height
        45°, 45, 45 degrees, 45 deg, demi hauteur
        90°, 90, 90 degrees, 90 deg, hip height, à la hauteur
        high, 120°, 120 degrees
        en l'air, en lair, in the air""",
    TURNS: """
        1/8, eighth, eighth turn, 1/8 turn
        quarter, quarter turn, 1/4, 1/4 turn
        half, half turn, 1/2, 1/2 turn
        three quarter, three quarter turn, 3/4 turn
        single, full turn, whole turn, one turn, 1 turn
        double, two turns, 2 turns
        triple, three turns, 3 turns
        quadruple, four turns, 4 turns""",
    LEVEL: """
        en fondu, on fondu, in fondu, in plié, en plié, on plié, in demi plié, with fondu, with plié
        on relevé, en relevé, in relevé, with relevé, on rise, with rise, on demi pointe, on demi
        on relevé, en demi pointe, sur demi pointe, to demi pointe, in demi pointe, on half toe
        on pointe, en pointe, sur pointe, sur les pointes, sur la pointe, to pointe, onto pointe
        flat, on flat, à plat""",
    FACING: """
        en face, face front, facing front, face the front, facing the front, facing the audience
        en face, facing the mirror, enface, de face
        croisé, crossed, quasi, croisay
        effacé
        écarté""",
    PATH: """
        en diagonale, diagonally, on the diagonal, diagonal, from the corner, across the floor
        en manège, manège, in a circle, round the room, around the room""",
    PACE: """
        slow, slowly, lent
        quick, quickly, fast""",
    HEAD: """
        head right, head to the right, look right, looking right, head turned right
        head left, head to the left, look left, looking left, head turned left
        head front, head straight, head erect, look front, head forward, head centre, head center
        head up, head raised, look up, head lifted
        head down, head lowered, look down
        head inclined, incline head, incline the head""",
    MARK: """
        en croix, encroix, en crois, en qua, an croix, on croix, in a cross, cross
        en tournant, turning, tournant, en tourant
        battu, beaten, with a beat, with beats, with beat
        changé, changing, changing feet, changing the feet, with a change, with change, de pieds
        sans changer, no change, without changing, without change, not changing
        allongé, lengthened
        fermée, closed
        ouverte, open
        simple, ordinaire
        alternating, alternate, alternate legs, alternating legs, alternating sides
        alternating, alternate feet, alternate sides, each side, each leg, alternating feet
        each way, each direction, in each direction, each
        reversed, in reverse, reverse
        other side, other leg, other foot, second side, 2nd side, opposite side, other way
        same leg, same foot, same side
        front foot, front leg
        back foot, back leg
        inside leg, inside foot
        outside leg, outside foot, working leg, working foot""",
    SIDE: """
        right, r, rt, droite
        left, l, lt, gauche""",
    ARMS: """
        bras bas, bra ba, brabas, en bas, fifth en bas, 5th en bas, preparatory, low fifth, low 5th
        bras bas, bra bas, preparatory position, lower arms, lower the arms, arms prep
        demi seconde, demi 2nd
        demi bras
        en haut, fifth en haut, 5th en haut, high fifth, high 5th, overhead, couronne, en couronne
        fifth en avant, 5th en avant, middle fifth
        fourth en avant, 4th en avant
        fourth en haut, 4th en haut, open fourth, open 4th
        open arms, opening arms, open the arms, opening the arms
        hands on waist, hands on hips, hands on the waist, hands on the hips, arms on hips
        hands on waist, arms on waist, hand on hip, hand on waist""",
    FRONT: """
        right front, {right|r} {foot|leg|} {front|in front|devant}, right foot forward, rf front
        right front, {left|l} {foot|leg|} {back|in back|behind|derrière}, lf {back|behind}, rff
        left front, {left|l} {foot|leg|} {front|in front|devant}, left foot forward, lf front
        left front, {right|r} {foot|leg|} {back|in back|behind|derrière}, rf {back|behind}, lff""",
    POINT: """
        1, {facing|face|to face} {front|downstage|} right {front|downstage|} corner
        2, {facing|face|to face} {right|stage right} {side|wall|}
        4, {facing|face|to face} {back|upstage} {wall|}
        6, {facing|face|to face} {left|stage left} {side|wall|}
        7, {facing|face|to face} {front|downstage|} left {front|downstage|} corner""",
    BARRE: """
        left, left hand on the barre, left hand on barre, left hand on the bar, left hand on bar
        left, l hand on barre, l hand on the barre, barre on the left, left hand at the barre
        left, left side to the barre, left hand to the barre, left hand to barre, left hand barre
        right, right hand on the barre, right hand on barre, right hand on the bar
        right, right hand on bar, r hand on barre, r hand on the barre, barre on the right
        right, right side to the barre, right hand at the barre, right hand to the barre
        front, facing the barre, face the barre, facing barre, face barre, facing the bar
        front, both hands on the barre, both hands on barre, two hands on the barre
        front, two hands on barre, hands on the barre, hands on barre
        any, at the barre, at barre, one hand on the barre, one hand on barre, hand on the barre
        any, sideways to the barre, side to the barre, sideways to barre, take the barre, barre
        any, hand on barre, hand back on the barre, at the bar, side on to barre, holding barre
        none, let go of the barre, let go, hand off the barre, hands off the barre, off the barre
        none, release the barre, release barre, hand off barre, hands off barre, hands off""",
    TIMES: """
        1, once, one
        2, twice, two
        3, three, thrice
        4, four
        5, five
        6, six
        7, seven
        8, eight
        10, ten
        12, twelve
        16, sixteen
        32, thirty two""",
    GRAMMAR: """
        then, and then, followed by
        and
        or
        last
        to, into, toward
        finish, {to|} {finishing|finish|ending|end} {in|with|}
        land, {landing|land} {in|}
        from, starting
        in, at
        on, onto
        through, via, passing through
        closing, closes to
        arms, bras, hands, with port de bras
        leg, foot
        x, times
        counts, beats
        bars, measures
        for
        corner, wall, facing, face, direction, turn to face, turn to corner, turn to wall, pivot to
        the, a, an, of, with, do, position, feet, your, travelling, traveling, moving, travel
        the, out, again, all, both, stage, centre, center, in the centre, in the center
        the, battement, two feet, both feet, is, height, supporting leg, standing leg
        the, both legs, legs, knees, position of the feet, go, going, make, take, using""",
}
# The first spelling in these tables is only a name, and is not itself typed.
_NAMED_APART = (POINT, BARRE, TIMES)
_CLAUSE_MARKS = ",;.:()[]!/+>=?"

# The other word of each pair, which `reverse` puts in its place.
_OPPOSITE_PAIRS = (
    ("devant", "derrière"),
    ("en avant", "en arrière"),
    ("dessus", "dessous"),
    ("en dehors", "en dedans"),
)
OPPOSITES = dict(_OPPOSITE_PAIRS) | {second: first for first, second in _OPPOSITE_PAIRS}
# A teacher may give a leg's way for a way to travel, or the reverse.
TRAVEL_OF_WAY = {"devant": "en avant", "à la seconde": "de côté", "derrière": "en arrière"}
WAY_OF_TRAVEL = {travel: way for way, travel in TRAVEL_OF_WAY.items()}
EIGHTHS = {
    **{"1/8": 1, "quarter": 2, "half": 4, "three quarter": 6},
    **{"single": 8, "double": 16, "triple": 24, "quadruple": 32},
}

# These give the named position, in `presets/positions/`, that words for the arms stand for.
ARM_POSITIONS = {
    **{"bras bas": "bras-bas", "demi seconde": "arms-demi-seconde", "demi bras": "arms-demi-bras"},
    **{"en haut": "arms-fifth", "fifth en avant": "arms-first", "open arms": "arms-second"},
    **{"fourth en avant": "arms-third", "fourth en haut": "arms-fourth"},
    "hands on waist": "hands-on-waist",
}
# These are for words that mean a position of the arms only after the word `arms`.
ARMS_BY_WORD = {
    **dict.fromkeys(("à la seconde", "de côté", "ouverte", "out", "unfold"), "arms-second"),
    **dict.fromkeys(("devant", "en avant"), "arms-first"),
    **dict.fromkeys(("up", "high", "lift"), "arms-fifth"),
    **dict.fromkeys(("down", "low", "lower", "back", "return"), "bras-bas"),
    "demi": "arms-demi-seconde",
    **{"arabesque": "arms-arabesque", "second arabesque": "arms-second-arabesque"},
    **{"third arabesque": "arms-third-arabesque", "attitude": "arms-fourth"},
}


class School(NamedTuple):
    """A school's numbers.

    Attributes:
        points: The numbers of the walls and corners, clockwise from the front.
        arms: The named position for each of the arms' positions, from first to fifth.
    """

    name: str
    points: tuple[int, ...]
    arms: tuple[str, ...]


_RAD_ARMS = ("arms-first", "arms-second", "arms-third", "arms-fourth", "arms-fifth")
_CECCHETTI_ARMS = ("arms-by-thighs", "arms-second", "arms-third-low", "arms-fourth", "arms-fifth")
_VAGANOVA_ARMS = ("arms-first", "arms-second", "arms-fifth", "arms-fourth", "arms-fifth")
RAD = School("RAD", (1, 6, 2, 7, 3, 8, 4, 5), _RAD_ARMS)
SCHOOLS = {
    "rad": RAD,
    "cecchetti": School("Cecchetti", (5, 1, 8, 4, 7, 3, 6, 2), _CECCHETTI_ARMS),
    "vaganova": School("Vaganova", (1, 2, 3, 4, 5, 6, 7, 8), _VAGANOVA_ARMS),
}


def modifiers() -> Iterator[tuple[str, Term]]:
    """Yields each spelling of each term."""
    for kind, table in _TERMS.items():
        for line in table.strip().splitlines():
            spellings = spellings_in(line)
            term = Term(kind, spellings[0])
            for spelling in spellings[kind in _NAMED_APART :]:
                yield spelling, term
    for mark in _CLAUSE_MARKS:
        yield mark, Term(GRAMMAR, "then")
