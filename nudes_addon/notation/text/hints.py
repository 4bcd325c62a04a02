"""What an unknown word may have been meant for, besides a valid word that is spelt much like it."""

from collections.abc import Collection

from ...problems import did_you_mean, nearest, suggestion, without_accents

BENESH, LABAN, EWMN, SCRIPT = "benesh", "laban", "ewmn", "nudes"  # as in a file's version line
BALLET = "ballet"
NOTATIONS = {
    BALLET: "a ballet exercise (.ballet)",
    BENESH: "a Benesh score (.ben)",
    LABAN: "a Laban score (.laban)",
    EWMN: "an Eshkol-Wachman score (.ewmn)",
    SCRIPT: "a NUDES script (.n)",
}

# The words that open a line or a sign in one notation, and give it away in another.
_TELLING_WORDS = {
    BENESH: """benesh frame facing turnout legato upbeat location travel feet
        lhand rhand lelbow relbow lfoot rfoot lknee rknee lfingers rfingers""",
    LABAN: "laban start macro effort somersault cartwheel under-way",
    EWMN: "ewmn unit reading",
    SCRIPT: """nudes ellipsoid joint linear quadratic accelerate decelerate cubic subroutine
        variables bendby bendto""",
}
_NOTATION_OF = {word: name for name, words in _TELLING_WORDS.items() for word in words.split()}

# Movements that take more than one word, or that a notation lacks.
_ADVICE = {
    (BENESH, "kneel"): "Benesh scores have no signs for kneeling, but Laban scores do",
    (BENESH, "sit"): "Benesh scores have no signs for sitting, but Laban scores do",
    (LABAN, "kneel"): "to kneel, write `step left knee place high`",
    (LABAN, "sit"): "to sit, write `step hips place`",
    (LABAN, "plie"): "for a pli\u00e9, write `step both stay low`",
    (LABAN, "releve"): "for a relev\u00e9, write `step both stay high`",
}

# Words that people use, and ours for the same thing. Only those that are valid in the place
# are suggested, so one entry serves all the notations.
_SYNONYMS = {
    # Ballet's names vary from school to school.
    "passe": "retire",
    "raccourci": "retire",
    "coupe": "cou-de-pied coudepied",
    "sur-le-cou-de-pied": "cou-de-pied",
    "rise": "releve",
    "eleve": "releve",
    "demi-pointe": "releve demi",
    "sous-sus": "releve releve-pointe",
    "penche": "arabesque-penchee",
    "penchee": "arabesque-penchee",
    "en-bas": "bras-bas",
    "preparatory": "bras-bas",
    "en-avant": "arms-first forward",
    "en-haut": "arms-fifth",
    "couronne": "arms-fifth",
    "seconde": "second arms-second",
    "a-la-seconde": "leg-side tendu-side arms-second",
    "tendu-devant": "tendu-front",
    "tendu-derriere": "tendu-back",
    "attitude-devant": "attitude-front",
    "attitude-derriere": "attitude",
    "degage": "tendu-front tendu-side tendu-back",
    "devant": "front forward",
    "derriere": "behind back",
    "1st": "first",
    "2nd": "second",
    "3rd": "third",
    "4th": "fourth",
    "5th": "fifth",
    "pirouette": "turn",
    "saute": "jump",
    # Parts of the body.
    "hips": "pelvis",
    "neck": "head",
    "chest": "torso",
    "trunk": "torso",
    # Turns of a part of the body.
    "roll": "tilt rotates somersault rotate",
    "lean": "tilt bend",
    "pitch": "bend",
    "nod": "bend",
    "yaw": "turn",
    "twist": "turn rotate",
    "rotate": "turn",
    "turn": "twists rotates rotate",
    "turns": "twists rotates",
    "spin": "turn spinby",
    "pivot": "turn",
    "bend": "bent flex",
    "bends": "bent",
    # Travel, time and direction.
    "hop": "jump",
    "leap": "jump",
    "walk": "step",
    "run": "step",
    "pause": "hold",
    "wait": "hold",
    "rest": "hold",
    "measure": "bar",
    "bpm": "tempo",
    "time": "beats",
    "meter": "beats",
    "metre": "beats",
    "pose": "position",
    "front": "forward",
    "forward": "front",
    "back": "behind",
    "side": "level",
    "medium": "middle",
    # Faces.
    "happy": "joy",
    "smile": "joy",
    "scared": "fear",
    "look": "gaze",
}


def meant(word: str, valid: Collection[str]) -> list[str]:
    """Returns the valid words that mean the same, or else those that are spelt much the same."""
    synonyms = _SYNONYMS.get(without_accents(word), "").split()
    return [each for each in synonyms if each in valid] or nearest(word, valid)


def hint(word: str, valid: Collection[str]) -> str:
    """The end of a message about an unknown word."""
    return did_you_mean(meant(word, valid)) or suggestion(word, valid)


def keyword_hint(word: str, valid: Collection[str], notation: str) -> str:
    """The same for the first word of a line or a sign, which may be another notation's."""
    if advice := _ADVICE.get((notation, without_accents(word))):
        return f"; {advice}"
    home = _NOTATION_OF.get(word.lower(), notation)
    if home != notation:
        return f"; that belongs in {NOTATIONS[home]}, and this is {NOTATIONS[notation]}"
    return hint(word, valid)


def likeliest_keyword(word: str, valid: Collection[str]) -> str:
    """Returns the keyword to read a misspelt line by, or "" if there is none.

    Reading on with it keeps one slip from making errors of the lines that follow.
    """
    return "" if word in _NOTATION_OF else next(iter(meant(word, valid)), "")
