"""The rigs of a company, and the names by which commands know them.

A company is all the figures that one source animates. Each member of it is a `Source`.
"""

from collections.abc import Sequence
from functools import partial

from ...body.figure import Figure
from ...body.rest import Rest
from ...motion.company import number_of
from ...motion.motion import Billing
from ...notation.nudes.dancer_names import Renaming, by_name, for_cast, unchanged
from ...notation.sources.edited_motion import Layers
from ..rig.rig import Rig
from ..sources.source import Source
from ..typed import required


def member_rig(member: Source) -> Rig:
    """Read a member's rig from its armature, as that is at present."""
    return required(Rig.of(member.armature))


def rigs_of(company: list[Source]) -> list[Rig]:
    return [rig for member in company if (rig := Rig.of(member.armature))]


def billings_of(rests: list[Rest]) -> list[Billing]:
    """Return the names and the numbers by which the edits know these figures."""
    return [Billing(rest.figure.title, "", number_of(rest.figure)) for rest in rests]


def renaming(named: Sequence[Billing], old: Layers, new: Layers) -> Renaming:
    """Return a function that rewrites commands to use the dancers' names and numbers in `new`.

    The commands know the dancers as they are `named`, or if that is empty, as they were in `old`.
    """
    if not (new.recipe.is_score and new.rests):
        return unchanged
    by_number = {billing.number: billing for billing in billings_of(new.rests)}
    if named:
        matches = by_name(named, new.source.cast)
        successors = {was: now and by_number.get(now.number) for was, now in matches.items()}
    else:
        successors = {was: by_number.get(was.number) for was in billings_of(old.rests)}
    figure = Figure.together([rest.figure for rest in new.rests])
    return partial(for_cast, source=new.recipe.edits_path, successors=successors, figure=figure)
