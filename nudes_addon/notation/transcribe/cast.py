"""Who dances a movement, and what their fingers and faces do, as a score has those."""

from ...analysis.capture.observation import Observed
from ...choreography.tempo import TempoMap
from ...motion.cues import lost
from ...motion.motion import FRAMES_PER_SECOND, Motion
from ...problems import Notice
from ..stage.figures import DEFAULT_FIGURE, built_in_figures, read_figure
from ..text.cue_words import Note
from ..text.lines import plain


def figures_of(company: list[Observed]) -> list[str]:
    """Returns the built-in figure that each dancer is, or "" for the usual one or any other."""
    others = [name for name in built_in_figures() if name != DEFAULT_FIGURE]
    by_parts = {read_figure(name).rest.figure.parts: name for name in reversed(others)}
    every = (seen.dancer.rest.figure.parts for seen in company)
    return [by_parts.get(tuple(part.partition(".")[0] for part in own), "") for own in every]


def names_of(company: list[Observed]) -> list[str]:
    titles = [plain(seen.dancer.rest.figure.title) for seen in company]
    if len(company) == 1:
        return [""]
    is_distinct = len({title.lower() for title in titles}) == len(titles)
    return titles if is_distinct else [f"{title} {n}" for n, title in enumerate(titles, 1)]


def notes_of(
    motion: Motion, company: list[Observed], time: TempoMap
) -> list[list[tuple[float, Note]]]:
    """Returns each dancer's, with the beats on which they begin. A grasp goes with its contact."""
    roles = {
        seen.dancer.rest.figure.parts[part]: (number, role)
        for number, seen in enumerate(company)
        for role, part in seen.dancer.rest.roles.parts.items()
    }
    rate = motion.rate or FRAMES_PER_SECOND
    notes: list[list[tuple[float, Note]]] = [[] for _ in company]
    for cue in sorted(motion.cues, key=lambda cue: cue.first):
        if cue.kind != "grasp" and cue.part in roles and (not cue.other or cue.other in roles):
            own, role = roles[cue.part]
            whose, other = roles.get(cue.other, (own, ""))
            first, last = (
                time.beat(max(e - motion.frames[0], 0) / rate) for e in (cue.first, cue.last)
            )
            note = Note(cue.kind, role, cue.word, cue.amount, float(last - first), other)
            partner = None if whose == own else whose
            notes[own].append((float(first), note._replace(partner=partner)))
    return notes


def unwritten(motion: Motion, suffix: str) -> list[Notice]:
    """Returns a warning of the cues that a file written from the motion has no words for."""
    if suffix == ".json":
        return lost(motion.cues, motion.source, "a gesture has no fingers or face")
    looks = [cue for cue in motion.cues if cue.kind == "gaze" and cue.other]
    if suffix == ".n" or not looks:
        return []
    rests = [seen.dancer.rest for seen in Observed.all_in(motion)]
    named = {rest.figure.parts[part] for rest in rests for part in rest.roles.parts.values()}
    message = "this gaze is left out: in a score, one can look only at a dancer's main parts"
    return [Notice(message, motion.source, c.line) for c in looks if c.other not in named][:1]
