"""A frame's lines for the fingers and the face."""

from collections.abc import Callable, Iterator

from ....body.humanoid import PART_ROLES
from ....motion.cues import FACE_KINDS, LASTING, Cue
from ...text.cue_words import Note, mirrored_word, read_words, written_words
from ...text.lines import Line, other_dancer
from ..model import Frame, twin
from .counts import MAX_FRAMES

_HANDS = {"lfingers": ("lhand",), "rfingers": ("rhand",), "fingers": ("lhand", "rhand")}
SIDED = (*_HANDS, "gaze")
KEYWORDS = (*_HANDS, *FACE_KINDS)


def read_notes(line: Line, names: list[str], own: int) -> list[Note]:
    """`names` are all the dancers', and `own` is this one's number."""
    kind = "shape" if line.keyword in _HANDS else line.keyword
    on_its_way = line.lasting(MAX_FRAMES) if kind in LASTING else 0.0
    if kind == "gaze" and line.optional(["at"]):
        note = _gaze_at(line, names, own)
    else:
        note = Note(kind, "head", *read_words(line, kind))
    note = note._replace(beats=on_its_way)
    is_timed = kind in ("emote", "say")
    if is_timed and line.optional(["for"]):
        note = note._replace(beats=line.fraction("a number of beats", 0.001, MAX_FRAMES))
    line.end(*["for"] * is_timed)
    notes = [note._replace(role=r, line=line.number) for r in _HANDS.get(line.keyword, ["head"])]
    return [mirrored_note(each) for each in notes] if line.is_mirrored else notes


def _gaze_at(line: Line, names: list[str], own: int) -> Note:
    if not (other := line.optional(PART_ROLES)):
        return Note(
            "gaze", "head", other="head", partner=other_dancer(line, names, own, PART_ROLES)
        )
    partner = other_dancer(line, names, own) if line.optional(["of"]) else None
    if other == "head" and partner is None:
        line.fail("say whose head, with `of` and a dancer")
    return Note("gaze", "head", other=other, partner=partner)


def mirrored_note(note: Note) -> Note:
    word = mirrored_word(note.kind, note.word)
    return note._replace(role=twin(note.role), other=twin(note.other), word=word)


def note_line(note: Note) -> str:
    keyword = f"{note.role[0]}fingers" if note.kind == "shape" else note.kind
    words = written_words(note.kind, note.word, note.amount)
    if note.other:
        words = f"at {note.other}" + ("" if note.partner is None else f" of {note.partner + 1}")
    is_timed = note.beats and note.kind != "blink"
    return f"{keyword} {words}".rstrip() + f" for {round(note.beats, 4):g}" * bool(is_timed)


def part_key(dancer: int, role: str) -> str:
    """Stands for a part's name until all the dancers are on the stage."""
    return f"{role} {dancer}"


def cues_in(
    frames: list[Frame], times: list[float], own: int, time_of: Callable[[float], float]
) -> Iterator[Cue]:
    """A shape or a gaze is reached at its frame, like a position. The others begin there.

    `times` are the frames', and `time_of` gives any beat's.
    """
    fades = times[-1]  # an expression with no length lasts until the next
    cues = []
    for number in reversed(range(len(frames))):
        frame, time = frames[number], times[number]
        for note in reversed(frame.notes):
            first, last = time, time
            if note.kind in LASTING:
                first = times[max(number - 1, 0)]
                if note.beats:
                    first = max(time_of(frame.beat - note.beats), times[0])
            elif note.beats:
                last = time_of(frame.beat + note.beats)
            elif note.kind == "emote":
                last = fades if fades > time else time_of(frame.beat + 1)
            whose = own if note.partner is None else note.partner
            part, other = part_key(own, note.role), note.other and part_key(whose, note.other)
            cues.append(Cue(note.kind, part, first, last, note.word, note.amount, other, note.line))
        if any(note.kind == "emote" for note in frame.notes):
            fades = time
    return reversed(cues)
