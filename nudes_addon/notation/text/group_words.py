"""The words after `group` and `formation`, which are the same in every notation."""

from ...choreography.groups import CIRCLE, CIRCLE_FACINGS, COLUMN, SHAPES, Formation, Group
from ...choreography.spans import Span
from .limits import MAX_DANCERS
from .lines import Line
from .words import Reporter

_METRE = 1000.0
_APART = (0.6, 20)  # Metres.
_FARTHEST_JOINED = 1.35
_LONGEST_CANON = 64  # Beats.
_FEWEST_IN_CIRCLE = 3
_FORMATION_WORDS = ("apart", "facing", "hands", "joined")
_GROUP_WORDS = ("mirrored", "canon")


def read_group(line: Line) -> Group:
    """Reads all of a line that is past its `group`."""
    group = Group(line.whole("its number of dancers", 2, MAX_DANCERS), line=line.number)
    while line.peek():
        if line.peek() in SHAPES and group.formation is None:
            group = group._replace(formation=read_formation(line))
        elif line.optional(("mirrored",)):
            group = group._replace(is_mirrored=True)
        elif line.optional(("canon",)):
            group = group._replace(canon=line.fraction("a number of beats", 0.05, _LONGEST_CANON))
        else:
            line.end(*(_FORMATION_WORDS if group.formation else SHAPES), *_GROUP_WORDS)
    if group.formation and (reason := misfit(group.formation, group)):
        line.fail(reason)
    return group


def read_formation(line: Line) -> Formation:
    """Reads a shape and its words. The formation's span has only the line's number."""
    formation = Formation(Span(0, 0, line.number), line.choice(SHAPES))
    while word := line.optional(_FORMATION_WORDS):
        if word == "apart":
            formation = formation._replace(apart=_METRE * line.value("metres", *_APART))
        elif word == "facing" and formation.shape == CIRCLE:
            formation = formation._replace(facing=line.choice(CIRCLE_FACINGS))
        elif word == "facing":
            line.fail("only a circle has a `facing`; the others face as the dancers began")
        else:
            if word == "hands":
                line.choice(("joined",))
            formation = formation._replace(is_joined=True)
    is_in_file = formation.shape == COLUMN or CIRCLE_FACINGS[formation.facing] % 2
    if formation.is_joined and is_in_file:
        line.fail("dancers who stand one behind another cannot have their hands joined")
    if formation.is_joined and (formation.apart or 0) > _FARTHEST_JOINED * _METRE:
        line.fail(f"dancers with their hands joined can be at most {_FARTHEST_JOINED:g} m apart")
    return formation


def misfit(formation: Formation, group: Group) -> str:
    """Returns why a group cannot take up a formation, or else nothing."""
    if group.size == 1:
        return "a `formation` needs several dancers; give this part a `group` line"
    if formation.shape == CIRCLE and group.size < _FEWEST_IN_CIRCLE:
        return f"a circle needs at least {_FEWEST_IN_CIRCLE} dancers"
    return ""


def formation_of(words: str) -> Formation:
    """Returns the formation whose `formation_words` these are."""
    return read_formation(Line(0, f"formation {words}", Reporter("")))


def formation_words(formation: Formation) -> str:
    words = [formation.shape]
    if formation.apart:
        words.append(f"apart {formation.apart / _METRE:g}")
    if formation.facing != "in":
        words.append(f"facing {formation.facing}")
    return " ".join(words + ["hands joined"] * formation.is_joined)


def group_line(group: Group) -> str:
    words = ["group", str(group.size)]
    if group.formation:
        words.append(formation_words(group.formation))
    words += ["mirrored"] * group.is_mirrored
    return " ".join(words + [f"canon {round(group.canon, 4):g}"] * bool(group.canon))


def billing(name: str, group: Group) -> str:
    """Returns the words that a page has over a part: its name, and its group if it has one."""
    return ", ".join(filter(None, [name, group_line(group) if group.size > 1 else ""]))
