"""Brings the animation of a company up to date with its source and its edits.

`update` dances the new version, checks that none of the user's work is in the way, and only then
changes the rigs and rewrites the keyframes that differ.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...bundled import version
from ...motion.company import number_of
from ...motion.cues import Cue, lost, option_for
from ...motion.motion import Billing, Motion
from ...notation.sources.edited_motion import Layers, keep, layers_for
from ...notation.sources.recipe import Recipe
from ...problems import HandEditedError, Notice, NudesError, listed
from .. import stored
from ..animation.key_updates import ALL, KnownKeys, changed_rows, hand_edited, rekey
from ..animation.nla_stack import fit_strips
from ..animation.pose_curves import keying_of
from ..face.whole_face import shows_face
from ..figures.alterations import check_remaking
from ..figures.camera import check_view, key_view
from ..figures.cues import key_cues
from ..hands.character_fingers import has_fingers
from ..rig.rig import Rig
from ..scenes import replace_markers
from ..sources.source import VIEW_KEY, Source, State, fill, shape_of
from . import rig_changes
from .barres import change_barres
from .cast_changes import CastPlan
from .colour_changes import check_recolouring, recolour
from .company import member_rig, renaming, rigs_of
from .later_commands import redo_commands
from .returning_dancers import plan_with_returns, readmitting
from .scenery import change_scenery


def present_layers(source: Source, may_write: bool = True) -> Layers:
    """Return the source and the edits of the whole company, as its keyframes show them.

    Blender's data may not be changed while a panel is drawn, so a panel clears `may_write`.
    """
    state = source.state
    rests = [rig.rest for rig in rigs_of(source.company(may_write))]
    return layers_for(state.recipe, rests, state.edits)


def cast_of(source: Source) -> tuple[Billing, ...]:
    """Return a score's cast. Version 1 of the stored data lacks it, so that is danced again."""
    return source.state.recipe.cast or present_layers(source).source.cast


def in_order_of_source(source: Source) -> list[Source]:
    """Return the company in the order of the staves, which its own order does not follow."""
    company = source.company()
    if not source.state.recipe.is_score:
        return company
    staves = {billing.number: stave for stave, billing in enumerate(cast_of(source))}

    def stave_of(member: Source) -> int:
        return staves.get(number_of(member_rig(member).rest.figure), 0)

    return sorted(company, key=stave_of)


@dataclass
class _Rekeying:
    """The keyframes that are to be rewritten on one member of the company."""

    member: Source
    rows: dict[int, slice]  # These are the samples of each part's track that have changed.
    known: KnownKeys = field(default_factory=KnownKeys)


@dataclass(frozen=True)
class _Change:
    """The step from one version of a source to the next."""

    old: Layers
    new: Layers
    plan: CastPlan
    is_comparable: bool  # If not, the keyframes may differ from `old`, so all are rewritten.
    overwrite: bool

    @property
    def dressed(self) -> Layers:
        """The new version, in which figures that are newly cast have their own textures."""
        return replace(self.new, source=self.plan.dressed) if self.plan.dressed else self.new


def update(
    source: Source,
    recipe: Recipe,
    edits: str,
    overwrite: bool = False,
    is_reload: bool = False,
    tell_unshown: bool = True,
    named: Sequence[Billing] = (),
) -> list[Notice]:
    """Make the company of `source` dance this recipe with these edits.

    Return the warnings that are new, or in a reload all of them. On an error, nothing has been
    changed. The user's own work goes only if it is in the way and `overwrite` is set.
    `tell_unshown` asks for a warning about lines for fingers or a face that a figure lacks. If the
    edits come from a file, `named` are the dancers as that file knows them.
    """
    company = source.company()
    state = source.state
    rigs = rigs_of(company)
    old, is_comparable = _layers_as_keyed(state, rigs, recipe, is_reload)
    plan, new, returning = plan_with_returns(source.edits, rigs, old, recipe, state.owned)
    company += [absentee.source for absentee in returning]
    rigs += [absentee.rig for absentee in returning]
    edits, left_out = renaming(named, old, new)(edits)
    new = keep(new.edited(edits, new.recipe.folder()))
    change = _Change(old, new, plan, is_comparable, overwrite)

    camera_parent = source.action.get(VIEW_KEY)
    scale = rigs[0].scale
    views = _changed_view(old, new)
    with readmitting(returning, source):
        staying = [number for number in range(len(rigs)) if number not in plan.gone]
        rekeyings = [
            _check_member(change, company[number], rigs[number], number, place)
            for place, number in enumerate(staying)
        ]
        if views:
            check_view(camera_parent, *views, scale, overwrite)

    newcomers, notices = rig_changes.carry_out(plan, company, rigs, new)
    notices += left_out
    for place, member in enumerate(newcomers, start=len(rekeyings)):
        rekeyings.append(_Rekeying(member, changed_rows(None, new.tracks[new.of_figure(place)])))
    if not rekeyings:
        return notices

    members = [rekeying.member for rekeying in rekeyings]
    for place, rekeying in enumerate(rekeyings):
        _write_member(rekeying, place, old, new)
        notices += recolour(member_rig(rekeying.member), old, change.dressed)
    _write_shared(members[0], old, new, version() if is_reload else state.release)
    _change_surroundings(members[0], old, new)
    if views:
        key_view(camera_parent, views[1], scale, before=views[0])
    _key_cues(rekeyings, old, new)

    if tell_unshown and new.cues:
        notices += _unshown_cues(rigs_of(members), new, () if is_reload else old.cues)
    notices += redo_commands(members, new, overwrite, renaming((), old, new))
    return notices + (new.notices if is_reload else _new_notices(old, new))


def _layers_as_keyed(
    state: State, rigs: list[Rig], recipe: Recipe, is_reload: bool
) -> tuple[Layers, bool]:
    """Return the layers that the keys were made from, and whether a change can be told from them.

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


def _check_member(change: _Change, member: Source, rig: Rig, number: int, place: int) -> _Rekeying:
    """Find which of a member's keyframes must change, and refuse if the user's work is in the way.

    `number` is its index in the old company, and `place` is its index in the new one.
    """
    old, new = change.old, change.new
    tracks = new.tracks[new.of_figure(place)]
    is_remade = number in change.plan.templates
    is_returning = number >= len(old.rests)
    is_stale = is_remade or is_returning or member.role.shape != shape_of(rig)

    known = KnownKeys()
    if is_stale:
        rows = changed_rows(None, tracks)
        _check_hand_edits(member, rig, range(len(rig.rest.figure.parts)), change.overwrite, known)
    else:
        rows = changed_rows(old.tracks[old.of_figure(number)], tracks)
        edited = _check_hand_edits(member, rig, rows, change.overwrite, known)
        rows |= dict.fromkeys(edited, ALL)
        if not change.is_comparable:
            rows |= dict.fromkeys(_unedited_parts(member, rig), ALL)

    rest = change.plan.rest_of(number, rig)
    if is_remade:
        check_remaking(rig, rest, change.overwrite)
    else:
        rig_changes.check_allowing(rig, {part: tracks[part] for part in rows}, change.overwrite)
    check_recolouring(replace(rig, rest=rest), old, change.dressed, change.overwrite)
    # A figure that is made again has other F-curves by the time that it is keyed.
    return _Rekeying(member, rows, KnownKeys() if is_stale else known)


def _check_hand_edits(
    member: Source, rig: Rig, parts: Collection[int], overwrite: bool, known: KnownKeys
) -> list[int]:
    """Return those of these parts that were edited by hand. Without `overwrite`, any is refused."""
    edited = hand_edited(rig, member.action, parts, known)
    if edited and not overwrite:
        names = listed((rig.rest.figure.parts[part] for part in edited), "and")
        raise HandEditedError(f"this would replace the keys that were edited by hand on {names}")
    return edited


def _unedited_parts(member: Source, rig: Rig) -> set[int]:
    parts = range(len(rig.rest.figure.parts))
    return set(parts).difference(hand_edited(rig, member.action, parts))


def _write_member(rekeying: _Rekeying, place: int, old: Layers, new: Layers) -> None:
    """Rewrite one member's keyframes, and the notes that its action stores."""
    member, rows = rekeying.member, rekeying.rows
    rig = member_rig(member)
    role = member.role
    tracks = new.tracks[new.of_figure(place)]
    rig_changes.allow_for(rig, {part: tracks[part] for part in rows})
    origin = np.array(role.origin)
    rekey(rig, member.action, origin, tracks, rows, keying_of(rig, new.source), rekeying.known)

    if new.source is not old.source:
        stored.save(member.action, stored.motion_notes(new.source, set(rig.rest.figure.parts)))
    cues = new.cues_of(rig.rest)
    if cues or old.cues:
        stored.save_cues(member.action, cues)
    member.join(member.text, member.edits, replace(role, member=place, shape=shape_of(rig)))

    fit_strips(member.armature, member.action)
    member.action.update_tag()
    member.armature.update_tag(refresh={"TIME"})


def _write_shared(source: Source, old: Layers, new: Layers, release: str) -> None:
    """Store what the whole company shares: its state, its two texts and the timeline markers."""
    state = replace(source.state, recipe=new.recipe, edits=new.edits_text, release=release)
    source.save(state, new.notices)
    fill(source.text, new.recipe.text)
    fill(source.edits, new.edits_text)
    replace_markers(old.source.markers, new.source.markers)


def _change_surroundings(source: Source, old: Layers, new: Layers) -> None:
    rig = member_rig(source)
    change_scenery(source, rig, old.recipe, new.recipe)
    if new.recipe.is_score:
        change_barres(source.edits, rig, np.array(source.role.origin), old.source, new.source)


def _key_cues(rekeyings: list[_Rekeying], old: Layers, new: Layers) -> None:
    """Key fingers and faces. All bodies are keyed first, as a grasp or a gaze follows another."""
    has_anyone_moved = any(rekeying.rows for rekeying in rekeyings)
    for rekeying, rest in zip(rekeyings, new.rests, strict=True):
        cues = new.cues_of(rest)
        is_wholly_rekeyed = list(rekeying.rows.values()).count(ALL) == len(rest.figure.parts)
        may_target_have_moved = has_anyone_moved and any(cue.other for cue in cues)
        if is_wholly_rekeyed or may_target_have_moved or cues != old.cues_of(rest):
            member = rekeying.member
            key_cues(member_rig(member), member.action)
            fit_strips(member.armature, member.action)


def _unshown_cues(rigs: list[Rig], layers: Layers, already_told: Collection[Cue]) -> list[Notice]:
    """Warn of cues for fingers or a face that a rig lacks. A cue on a new line is not new."""
    told = {cue._replace(line=0) for cue in already_told}
    missed = []
    for rig in rigs:
        has_hands = has_fingers(rig) if rig.is_character else rig.setting("hands")
        shown = {"hands": has_hands, "face": shows_face(rig)}
        lacking = [feature for feature, is_shown in shown.items() if not is_shown]
        for cue in layers.cues_of(rig.rest):
            if option_for(cue) in lacking and cue._replace(line=0) not in told:
                missed.append(cue)
    is_in_edits = missed and layers.edits and missed[0] in layers.edits.cues
    are_characters = all(rig.is_character for rig in rigs)
    why = "the character has no bones or shape keys for it" if are_characters else ""
    return lost(missed, layers.recipe.edits_path if is_in_edits else layers.recipe.path, why)


def _new_notices(old: Layers, new: Layers) -> list[Notice]:
    told = {(notice.message, notice.source) for notice in old.notices}
    return [notice for notice in new.notices if (notice.message, notice.source) not in told]


def _changed_view(old: Layers, new: Layers) -> tuple[Motion, Motion] | None:
    """Return motions with the old and the new camera and light, if those must be keyed again."""
    before = old.view()
    after = new.view()
    is_edited = before is not old.source or after is not new.source
    if new.recipe.is_score and not is_edited:
        return None  # A score's camera only frames the dance, and is the user's to move.
    if before is after or _view_bytes(before) == _view_bytes(after):
        return None
    return before, after


def _view_bytes(motion: Motion) -> list[bytes]:
    """Return the camera's and the light's samples, with just one for each that never changes."""
    camera_arrays = (motion.camera or ())[:2]
    found = []
    for samples in (*camera_arrays, motion.light):
        if samples is not None:
            is_constant = np.ptp(samples, axis=0).max() == 0
            found.append((samples[:1] if is_constant else samples).tobytes())
    return found
