"""Brings figures' animation up to date with their source and edits."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from ...motion.cues import Cue, lost, option_for
from ...motion.motion import Motion
from ...notation.layers import Layers, Recipe, layers_for
from ...problems import HandEditedError, Notice, listed
from .. import stored
from ..camera import key_view
from ..cueing import key_cues
from ..rig import Rig
from ..scenes import replace_markers
from . import rebuilding
from .recolouring import recolour
from .rekeying import ALL, changed_rows, hand_edited, rekey
from .sources import VIEW_KEY, Source, fill, holders, shape_of


def present_layers(source: Source, may_write: bool = True) -> Layers:
    """Of the company that it is in, as its keys show them."""
    state = source.state
    return layers_for(
        state.recipe, [rig.rest for rig in _rigs(source.company(may_write))], state.edits
    )


def _rigs(company: list[Source]) -> list[Rig]:
    return [rig for member in company if (rig := Rig.of(member.armature))]


def update(
    source: Source,
    recipe: Recipe,
    edits: str,
    overwrite: bool = False,
    tell_all: bool = False,
    tell_unshown: bool = True,
) -> list[Notice]:
    """Gives the warnings that are new, or all. On an error, nothing has been changed.

    Keys that were edited by hand go only if they are in the way, and it may `overwrite`.
    """
    company, state = source.company(), source.state
    rigs = _rigs(company)
    old = layers_for(state.recipe, [rig.rest for rig in rigs], state.edits)
    performed = cache(lambda: recipe.perform([rig.rest for rig in rigs]))
    plan = rebuilding.Plan()
    if state.owned and recipe != state.recipe:
        plan = rebuilding.plan(rigs, old.source, performed())
    elif recipe.is_score and _staves(recipe) != _staves(state.recipe):
        plan = rebuilding.recast(rigs, old.source, performed())
    rests = [plan.rest_of(n, rig) for n, rig in enumerate(rigs) if n not in plan.gone]
    new = layers_for(
        recipe, rests + plan.newcomers, edits, None if plan.newcomers else old, performed
    )

    staying = [(n, company[n], rigs[n]) for n in range(len(rigs)) if n not in plan.gone]
    work = []
    for place, (number, member, rig) in enumerate(staying):
        is_stale = number in plan.templates or member.role.shape != shape_of(rig)
        tracks = new.tracks[new.of_figure(place)]
        rows = changed_rows(None if is_stale else old.tracks[old.of_figure(number)], tracks)
        parts = range(len(rig.rest.figure.parts)) if is_stale else rows
        edited = hand_edited(rig, member.action, parts)
        if edited and not overwrite:
            names = listed((rig.rest.figure.parts[part] for part in edited), "and")
            raise HandEditedError(
                f"this would replace the keys that were edited by hand on {names}"
            )
        work.append((member, rows if is_stale else rows | dict.fromkeys(edited, ALL)))

    arrivals, notices = rebuilding.carry_out(plan, company, rigs, new)
    if not (work or arrivals):
        return notices
    work += [
        (member, changed_rows(None, new.tracks[new.of_figure(n)]))
        for n, member in enumerate(arrivals, len(work))
    ]
    for place, (member, rows) in enumerate(work):
        notices += _write(member, place, rows, old, new)
    _write_shared(work[0][0], old, new)
    _key_cues(work, old, new)
    if tell_unshown and new.cues:
        known = set() if tell_all else {cue._replace(line=0) for cue in old.cues}
        notices += _unshown(_rigs([member for member, _ in work]), new, known)
    told = {(notice.message, notice.source) for notice in old.notices}
    return notices + [n for n in new.notices if tell_all or (n.message, n.source) not in told]


def _unshown(rigs: list[Rig], layers: Layers, known: Collection[Cue]) -> list[Notice]:
    """A warning of the cues whose option is off, but for those `known` on whatever line."""
    missed = []
    for rig in rigs:
        off = [name for name in ("hands", "face") if not rig.setting(name)]
        missed += [
            cue
            for cue in layers.cues_of(rig.rest)
            if option_for(cue) in off and cue._replace(line=0) not in known
        ]
    is_edit = missed and layers.edits and missed[0] in layers.edits.cues
    return lost(missed, layers.recipe.edits_path if is_edit else layers.recipe.path)


def _key_cues(work: list[tuple[Source, dict[int, slice]]], old: Layers, new: Layers) -> None:
    """Once all are posed, as a grasp or a gaze goes by where the other part is."""
    has_moved = any(rows for _, rows in work)
    for (member, rows), rest in zip(work, new.rests, strict=True):
        cues = new.cues_of(rest)
        is_remade = list(rows.values()).count(ALL) == len(rest.figure.parts)
        if is_remade or cues != old.cues_of(rest) or (has_moved and any(c.other for c in cues)):
            key_cues(_rigs([member])[0], member.action)
            _fit_strips(member)


def _staves(recipe: Recipe) -> int:
    """It changes if the number of dancers does."""
    return len(re.findall(r"(?im)^\s*(?:dancer|stav)\b", recipe.text)) or 1


def _write(
    member: Source, place: int, rows: dict[int, slice], old: Layers, new: Layers
) -> list[Notice]:
    (rig,), role, tracks = _rigs([member]), member.role, new.tracks[new.of_figure(place)]
    rebuilding.allow_for(rig, {part: tracks[part] for part in rows})
    rekey(rig, member.action, np.array(role.origin), tracks, rows, new.recipe.written_keys)
    notices = recolour(rig, old, new)
    if new.source is not old.source:
        stored.save(member.action, stored.motion_notes(new.source, set(rig.rest.figure.parts)))
    if (cues := new.cues_of(rig.rest)) or old.cues:
        stored.save_cues(member.action, cues)
    member.join(member.text, member.edits, replace(role, member=place, shape=shape_of(rig)))
    _fit_strips(member)
    member.action.update_tag()
    member.armature.update_tag(refresh={"TIME"})
    return notices


def _fit_strips(member: Source) -> None:
    """A dance that has been pushed down still plays whole when it gets longer."""
    for strip in holders(member.armature):
        if strip.action == member.action and getattr(strip, "use_sync_length", False):
            start, end = member.action.frame_range
            moved = strip.frame_start + (start - strip.action_frame_start) * strip.scale
            strip.action_frame_start, strip.action_frame_end = start, end
            strip.frame_start_ui = moved


def _scale(member: Source) -> float:
    return float(stored.load(member.armature.data)["scale"])


def _write_shared(source: Source, old: Layers, new: Layers) -> None:
    source.save(replace(source.state, recipe=new.recipe, edits=new.edits_text), new.notices)
    fill(source.text, new.recipe.text)
    fill(source.edits, new.edits_text)
    replace_markers(old.source.markers, new.source.markers)
    before, view = old.view(), new.view()
    # A score's camera only frames the dance, and is the user's to move.
    is_edited = before is not old.source or view is not new.source
    if (is_edited or not new.recipe.is_score) and not _same_view(before, view):
        key_view(source.action.get(VIEW_KEY), view, _scale(source))


def _same_view(first: Motion, second: Motion) -> bool:
    def facts(motion: Motion) -> Any:
        arrays = [*(motion.camera or ())[:2], motion.light]
        return [
            a[: 1 if np.ptp(a, axis=0).max() == 0 else None].tobytes()
            for a in arrays
            if a is not None
        ]

    return first is second or bool(facts(first) == facts(second))
