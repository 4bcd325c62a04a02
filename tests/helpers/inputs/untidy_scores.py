"""Scores as a person might type them, and measures of what an edit did to their lines."""

import random
import re
from collections import Counter

from helpers.support import EXAMPLES, SHARED

STUDY = """benesh 1
title Study
tempo 96

frame
  position fifth
  position bras-bas
  location -1 0

bar 1
frame
  comment Slowly, 2*4 counts
  rhand level 1,9 2.8 palm down
  relbow level 1 2.9
  head turn 30 bend 5
  lfingers fist 0.5
hold 3

bar 2
comment The step
frame
  travel right
  step right
  gaze left
frame
  feet fifth right flat
  rhand via front 0.3 2.4
  rhand front 0.2 4.8
  say "Left * right"
frame an
  jump forward-right 2
  position demi-plie
  blink
frame
  turn right 1/4
  facing 8
  position stand
  emote joy for 2
frame
  legato

bar 3
tempo 80
hold 2
frame
  position arms-fourth
  gaze at rhand
  legato end
frame
  slide left back
  torso tilt -8

bar 4
hold 4

bar 5
hold 4
"""
_REMARK = re.compile(r"[*#] note \d+")


def benesh_scores():
    scores = {path.stem: path.read_text("utf-8") for path in sorted(EXAMPLES.glob("*.ben"))}
    if (rich := SHARED / "cases/scores/rich.ben").exists():
        scores["rich"] = rich.read_text("utf-8")
    return scores | {"study": STUDY}


def untidied(text, seed):
    """The same score, with numbered remarks and headings, odd spacing and odd letter case."""
    chance, lines, follows_bar = random.Random(seed), [], False

    def remark():
        return f"{chance.choice('*#')} note {len(lines)}"

    for row, line in enumerate(text.split("\n")):
        keyword = "".join(line.split()[:1])
        is_counted_hold = keyword == "hold" and line.split()[1].isdigit()
        if keyword in ("bar", "frame") and chance.random() < 0.3 and not follows_bar:
            lines.append(remark())
        follows_bar = keyword == "bar" or (follows_bar and keyword not in ("frame", "hold"))
        if row and keyword and not re.search(r'[*#"]|title|comment|dancer|figure|\bof\b', line):
            line = re.sub(r"(?<=\S) ", lambda _: chance.choice([" ", " ", "   "]), line)
            line = chance.choice([line, line, line, line.upper(), line.title()])
            if chance.random() < 0.4 or is_counted_hold:
                line += chance.choice([" ", "   ", "\t"]) + remark()
        lines.append(line)
    return "\n".join(lines)


def remarks_in(text):
    return Counter(_REMARK.findall(text))


def changes(before, after):
    """The lines that went and those that came, once the common start and end are set aside."""
    old, new = before.split("\n"), after.split("\n")
    while old and new and old[0] == new[0]:
        del old[0], new[0]
    while old and new and old[-1] == new[-1]:
        del old[-1], new[-1]
    return old, new


def keyword(line):
    return "".join(re.split(r"[*#]", line)[0].lower().split()[:1])
