"""Brings figures' animation up to date with their source and edits."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...body.figure import Figure
from ...body.rest import Rest
from ...bundled import version
from ...motion.company import number_of
from ...motion.cues import Cue, lost, option_for
from ...motion.motion import Billing, Motion
from ...notation.nudes.dancer_names import Renaming, by_name, for_cast, unchanged
from ...notation.sources.edited_motion import Layers, keep, layers_for
from ...notation.sources.recipe import Recipe
from ...problems import HandEditedError, Notice, NudesError, listed
from .. import stored
from ..animation.key_updates import ALL, KnownKeys, changed_rows, hand_edited, rekey
from ..animation.nla_stack import fit_strips
from ..figures.alterations import check_remaking
from ..figures.camera import check_view, key_view
from ..figures.cues import key_cues
from ..rig.rig import Rig
from ..scenes import replace_markers
from ..sources.source import VIEW_KEY, Source, State, fill, shape_of
from . import rig_changes
from .colour_changes import check_recolouring, recolour
from .later_commands import redo_commands
from .returning_dancers import planned_with_returns, readmitting
from .scenery import change_scenery


def present_layers(source: Source, may_write: bool = True) -> Layers:
    """Of the company that it is in, as its keys show them."""
    state = source.state
    return layers_for(
        state.recipe, [rig.rest for rig in rigs_of(source.company(may_write))], state.edits
    )


def rigs_of(company: list[Source]) -> list[Rig]:
    return [rig for member in company if (rig := Rig.of(member.armature))]


def cast_of(source: Source) -> tuple[Billing, ...]:
    """Of a score. Version 1 of the stored data does not have it."""
    return source.state.recipe.cast or present_layers(source).source.cast


def in_order_of_source(source: Source) -> list[Source]:
    """Its company. A score's dancers keep their places in that when their staves move."""
    company = source.company()
    if not source.state.recipe.is_score:
        return company
    places = {each.number: place for place, each in enumerate(cast_of(source))}
    return sorted(
        company, key=lambda each: places.get(number_of(rigs_of([each])[0].rest.figure), 0)
    )


def titles_of(rests: list[Rest]) -> list[Billing]:
    """The names and the numbers by which the edits know these figures."""
    return [Billing(rest.figure.title, "", number_of(rest.figure)) for rest in rests]


def update(
    source: Source,
    recipe: Recipe,
    edits: str,
    overwrite: bool = False,
    is_reload: bool = False,
    tell_unshown: bool = True,
    named: Sequence[Billing] = (),
) -> list[Notice]:
    """Gives the warnings that are new, or in a reload all. On an error, nothing has been changed.

    The user's own work goes only if it is in the way, and it may `overwrite`. If the edits come
    from a file, `named` are the dancers as that file knows them.
    """
    company, state = source.company(), source.state
    rigs = rigs_of(company)
    old, is_comparable = _as_keyed(state, rigs, recipe, is_reload)
    plan, new, back = planned_with_returns(source.edits, rigs, old, recipe, state.owned)
    company += [each.source for each in back]
    rigs += [each.rig for each in back]
    edits, left_out = renaming(named, old, new)(edits)
    new = keep(new.edited(edits, new.recipe.folder()))
    dressed = replace(new, source=plan.dressed) if plan.dressed else new

    work, knowns = [], dict[int, KnownKeys]()
    carrier, scale, views = source.action.get(VIEW_KEY), rigs[0].scale, _changed_view(old, new)
    with readmitting(back, source):
        for place, number in enumerate(n for n in range(len(rigs)) if n not in plan.gone):
            member, rig, tracks = company[number], rigs[number], new.tracks[new.of_figure(place)]
            is_remade = number in plan.templates
            is_stale = is_remade or number >= len(old.rests) or member.role.shape != shape_of(rig)
            rows = changed_rows(None if is_stale else old.tracks[old.of_figure(number)], tracks)
            known = KnownKeys()
            rows = _with_hand_edits(member, rig, rows, is_stale, overwrite, known)
            if not is_comparable and not is_stale:
                rows |= _untouched_rows(member, rig)
            if is_remade:
                check_remaking(rig, plan.rest_of(number, rig), overwrite)
            else:
                rig_changes.check_allowing(rig, {part: tracks[part] for part in rows}, overwrite)
            check_recolouring(replace(rig, rest=plan.rest_of(number, rig)), old, dressed, overwrite)
            work.append((member, rows))
            # A figure that is made again has other curves by the time that it is keyed.
            knowns[place] = KnownKeys() if is_stale else known
        if views:
            check_view(carrier, *views, scale, overwrite)

    arrivals, notices = rig_changes.carry_out(plan, company, rigs, new)
    notices += left_out
    if not (work or arrivals):
        return notices
    work += [
        (member, changed_rows(None, new.tracks[new.of_figure(n)]))
        for n, member in enumerate(arrivals, len(work))
    ]
    for place, (member, rows) in enumerate(work):
        _write(member, place, rows, old, new, knowns.get(place, KnownKeys()))
        notices += recolour(rigs_of([member])[0], old, dressed)
    _write_shared(work[0][0], old, new, version() if is_reload else state.release)
    change_scenery(work[0][0], rigs_of([work[0][0]])[0], old.recipe, new.recipe)
    if views:
        key_view(carrier, views[1], scale, before=views[0])
    _key_cues(work, old, new)
    if tell_unshown and new.cues:
        heard = set() if is_reload else {cue._replace(line=0) for cue in old.cues}
        notices += _unshown(rigs_of([member for member, _ in work]), new, heard)
    notices += redo_commands([member for member, _ in work], new, overwrite, renaming((), old, new))
    told = {(notice.message, notice.source) for notice in old.notices}
    return notices + [n for n in new.notices if is_reload or (n.message, n.source) not in told]


def _as_keyed(
    state: State, rigs: list[Rig], recipe: Recipe, is_reload: bool
) -> tuple[Layers, bool]:
    """The layers that the keys were made from, and whether a change can be told from them.

    Another release may dance the same score otherwise, or be unable to read it, as when a file that
    it names was not kept. Then a reload has to key everything again.
    """
    rests = [rig.rest for rig in rigs]
    if not is_reload or state.release == version():
        return layers_for(state.recipe, rests, state.edits), True
    try:
        return layers_for(state.recipe, rests, state.edits), False
    except NudesError:
        return layers_for(replace(recipe, cast=()), rests, ""), False


def _with_hand_edits(
    member: Source,
    rig: Rig,
    rows: dict[int, slice],
    is_stale: bool,
    overwrite: bool,
    known: KnownKeys,
) -> dict[int, slice]:
    """The rows to key, with the whole of each part among them that was edited by hand."""
    parts = rig.rest.figure.parts
    edited = hand_edited(rig, member.action, range(len(parts)) if is_stale else rows, known)
    if edited and not overwrite:
        names = listed((parts[part] for part in edited), "and")
        raise HandEditedError(f"this would replace the keys that were edited by hand on {names}")
    return rows if is_stale else rows | dict.fromkeys(edited, ALL)


def _untouched_rows(member: Source, rig: Rig) -> dict[int, slice]:
    """The whole of each part that has not been edited by hand."""
    parts = range(len(rig.rest.figure.parts))
    return dict.fromkeys(set(parts).difference(hand_edited(rig, member.action, parts)), ALL)


def renaming(named: Sequence[Billing], old: Layers, new: Layers) -> Renaming:
    """For a text that knows the dancers as they are `named`, or else as they were in `old`."""
    if not (new.recipe.is_score and new.rests):
        return unchanged
    titles = {each.number: each for each in titles_of(new.rests)}
    if named:
        billed = by_name(named, new.source.cast)
        successors = {was: now and titles.get(now.number) for was, now in billed.items()}
    else:
        successors = {was: titles.get(was.number) for was in titles_of(old.rests)}
    figure = Figure.together([rest.figure for rest in new.rests])
    return partial(for_cast, source=new.recipe.edits_path, successors=successors, figure=figure)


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
            key_cues(rigs_of([member])[0], member.action)
            fit_strips(member.armature, member.action)


def _write(
    member: Source, place: int, rows: dict[int, slice], old: Layers, new: Layers, known: KnownKeys
) -> None:
    (rig,), role, tracks = rigs_of([member]), member.role, new.tracks[new.of_figure(place)]
    rig_changes.allow_for(rig, {part: tracks[part] for part in rows})
    rekey(rig, member.action, np.array(role.origin), tracks, rows, new.recipe.written_keys, known)
    if new.source is not old.source:
        stored.save(member.action, stored.motion_notes(new.source, set(rig.rest.figure.parts)))
    if (cues := new.cues_of(rig.rest)) or old.cues:
        stored.save_cues(member.action, cues)
    member.join(member.text, member.edits, replace(role, member=place, shape=shape_of(rig)))
    fit_strips(member.armature, member.action)
    member.action.update_tag()
    member.armature.update_tag(refresh={"TIME"})


def _write_shared(source: Source, old: Layers, new: Layers, release: str) -> None:
    state = source.state
    state = replace(state, recipe=new.recipe, edits=new.edits_text, release=release)
    source.save(state, new.notices)
    fill(source.text, new.recipe.text)
    fill(source.edits, new.edits_text)
    replace_markers(old.source.markers, new.source.markers)


def _changed_view(old: Layers, new: Layers) -> tuple[Motion, Motion] | None:
    """The motions that hold the camera and the light as they were, and as they are to be."""
    before, view = old.view(), new.view()
    # A score's camera only frames the dance, and is the user's to move.
    is_edited = before is not old.source or view is not new.source
    is_written = is_edited or not new.recipe.is_score
    return (before, view) if is_written and not _same_view(before, view) else None


def _same_view(first: Motion, second: Motion) -> bool:
    def facts(motion: Motion) -> Any:
        arrays = [*(motion.camera or ())[:2], motion.light]
        return [
            a[: 1 if np.ptp(a, axis=0).max() == 0 else None].tobytes()
            for a in arrays
            if a is not None
        ]

    return first is second or bool(facts(first) == facts(second))
