"""The keywords, and the words that each one takes."""

from typing import NamedTuple

from .model import Kind

VERSION = 1

# In order of precedence for abbreviations.
KEYWORDS = """
    figure ellipsoid joint accelerate subroutine balance attach detach decelerate grofig spinto
    moveby add touch stop spinby ground bendby set bendto debug repeat quadratic linear observe
    moveto call endsub speed invert variables view groell grojnt angles centre flex rotate abduct
    negate subtract divide multiply cubic place axes linkx colour print texture drag limit abut
    movjnt growto color center opacty lghtng allow forbid write
    decsub groall mvalto mvalby mvfgto mvfgby grndal grndfg rtalpt rtfgpt rtalel rtfgel
    mass muscle shape grasp emote say gaze blink build metaball
""".split()  # noqa: SIM905

KEYWORD_BY_PREFIX = {
    keyword[:size]: keyword for keyword in reversed(KEYWORDS) for size in range(1, len(keyword) + 1)
} | {"nudes": "nudes"}  # which is never shortened

DISTRIBUTIONS = ("repeat", "linear", "accelerate", "decelerate", "quadratic", "cubic")

# Those that begin with a count take that many more names.
DECLARATIONS = {
    "figure": "F n",
    "variables": "n",
    "decsub": "n",
    "ellipsoid": "E a b c",
    "joint": "J E1 x y z E2 x y z",
    "limit": "J xlo xhi ylo yhi zlo zhi",
    "mass": "E kilograms",
    "muscle": "E a b c x y z",
    "build": "F b",
    "metaball": "E x y z xx xy xz yx yy yz zx zy zz bx by bz stiffness",
    "subroutine": "S",
    "endsub": "",
    "speed": "n",
    "view": "a b",
    "debug": "n",
    "nudes": "version",
    "stop": "",
}

# An action's form, and after "=" the one that it is another way to write. Longest first.
_ACTIONS = """
    bendby M J Ref t axis
    bendto M J Ref a b t
    flex M J t
    rotate M J t
    abduct M J t
    spinby F E Ref t axis
    spinto F E Ref a b t
    moveby F Ref x y z
    moveto F E x y z
    ground F
    grofig F E fx fy fz
    grofig F E f = grofig F E f f f
    groell E fx fy fz
    grojnt E J fx fy fz
    growto F E x y z
    movjnt J E x y z
    colour E r g b
    color E r g b = colour E r g b
    opacty E v
    texture E image dx dy
    lghtng r g b
    observe a b c
    place x y z
    set V any
    add V p q
    subtract V p q
    multiply V p q
    divide V p q
    negate V
    invert V
    centre E V1 V2 V3
    center E V1 V2 V3 = centre E V1 V2 V3
    axes E V1 V2 V3
    linkx J V1 V2 V3
    angles E Ref V1 V2 V3
    print V
    touch A B M Ref J axis
    touch A B M J axis = touch A B M M J axis
    abut A B Ref axis
    drag A M J Ref axis
    balance M J Ref axis
    detach M J F
    attach E1 J E2 x y z
    allow A B
    forbid A B
    write
    shape E hand-shape v
    shape E hand-shape = shape E hand-shape 1
    grasp E B
    emote E expression v
    emote E expression = emote E expression 1
    say E sentence
    gaze E toward
    blink E
    call S
    groall E f = grofig every E f f f
    groall f = grofig every world f f f
    mvalto E x y z = moveto every E x y z
    mvfgto F E x y z = moveto F E x y z
    mvalby Ref x y z = moveby every Ref x y z
    mvalby x y z = moveby every world x y z
    mvfgby F Ref x y z = moveby F Ref x y z
    mvfgby F x y z = moveby F world x y z
    grndal = ground every
    grndfg F = ground F
    rtfgpt F x y z t axis
    rtalpt x y z t axis = rtfgpt every x y z t axis
    rtfgel F E t axis = spinby F E world t axis
    rtalel E t axis = spinby every E world t axis
"""

_KINDS = {
    **dict.fromkeys(("E", "E1", "E2", "M", "Ref", "A", "B", "world"), Kind.PART),
    **dict.fromkeys(("V", "V1", "V2", "V3"), Kind.VARIABLE),
    **dict.fromkeys(("F", "every"), Kind.FIGURE),
    "J": Kind.JOINT,
    "S": Kind.ROUTINE,
    "axis": Kind.AXIS,
    "any": Kind.ANY,
    "image": Kind.TEXT,
    "hand-shape": Kind.SHAPE,
    "expression": Kind.EXPRESSION,
    "sentence": Kind.SENTENCE,
    "toward": Kind.GAZE,
}

# What one run of an action costs, in the unit of `limits`. Any other costs `POSING_WORK`.
POSING_WORK = 60
WORK = {
    "set": 1,
    **dict.fromkeys(("add", "subtract", "multiply", "divide", "negate", "invert"), 8),
    **dict.fromkeys(("grofig", "grojnt", "balance", "movjnt"), 250),
    **dict.fromkeys(("touch", "abut", "drag", "growto"), 10_000),
    "call": 30,
}


class Form(NamedTuple):
    keyword: str
    places: tuple[str, ...]  # as written
    action: str
    operands: tuple[str, ...]  # each a place, or a fixed word

    @property
    def usage(self) -> str:
        return " ".join((self.keyword, *self.places))


def kind_of(place: str) -> Kind:
    return _KINDS.get(place, Kind.NUMBER)


def _read_forms() -> dict[str, list[Form]]:
    forms: dict[str, list[Form]] = {}
    for entry in _ACTIONS.strip().splitlines():
        written, _, meant = entry.partition("=")
        keyword, *places = written.split()
        action, *operands = (meant or written).split()
        forms.setdefault(keyword, []).append(Form(keyword, tuple(places), action, tuple(operands)))
    return forms


FORMS = _read_forms()
