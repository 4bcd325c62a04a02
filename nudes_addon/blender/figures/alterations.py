"""Changes to a figure that is in the scene: its skin, its proportions and its build.

Each keeps the user's work where it can. Where it cannot, a check refuses it before anything has
changed, unless the caller may `overwrite`.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace

import bpy

from ...body.proportions import Proportions, instance_of
from ...body.rest import Rest
from ...problems import NudesError
from ...skin.body.reshape import moves_between
from .. import stored
from ..animation.foot_planting import keep_footing
from ..context import transaction, view_layer
from ..face.face_keys import check_cues
from ..fingerprints import protect
from ..rig import build_property
from ..rig.bones import add_size_bones, move_bones
from ..rig.rig import MATERIAL_KEY, Rig
from ..rig.user_bones import carried_ends
from ..skins.outfits import Outfit
from ..skins.refit import refit, replace_skin
from ..sources.source import actions_of, holders
from .cues import key_cues

_Losses = Callable[[Outfit], list[str]]  # names the user's work that a change would lose


def check_skin(rig: Rig, skin: str, overwrite: bool) -> None:
    if skin != rig.setting("skin"):
        _check(rig, lambda outfit: outfit.lost_to_skin(skin), overwrite)


def change_skin(rig: Rig, skin: str, overwrite: bool = False) -> None:
    """Asking for the skin that it has already loses nothing."""
    if skin == rig.setting("skin"):
        with altering(rig) as before:
            refit(rig, before)
        return
    with altering(rig, lambda outfit: outfit.lost_to_skin(skin), overwrite) as before:
        replace_skin(rig, before, skin)


def check_features(rig: Rig, overwrite: bool, **features: bool) -> None:
    if any(is_on != bool(rig.setting(name)) for name, is_on in features.items()):
        _check(rig, lambda outfit: outfit.lost_to_features(features), overwrite)


def change_features(rig: Rig, overwrite: bool = False, **features: bool) -> None:
    """Gives it `hands` or a `face`, or takes them away."""
    if features.get("face", rig.setting("face")):
        check_cues(rig.object)
    with altering(rig, lambda outfit: outfit.lost_to_features(features), overwrite) as before:
        rig.store(**features)
        refit(rig, before)
        playing = [holder.action for holder in holders(rig.object)]
        for action in filter(stored.is_ours, dict.fromkeys(playing + actions_of(rig.object))):
            key_cues(rig, action)


def change_proportions(rig: Rig, proportions: Proportions) -> None:
    changed = replace(rig, rest=instance_of(rig.template(), proportions))
    old = rig.proportions()
    with altering(rig) as before:
        rig.store(proportions=asdict(proportions))
        if proportions.shape() != old.shape():
            bare = before.shape._replace(build=0.0)
            moves = moves_between(rig.template(), bare, bare._replace(rest=changed.rest))
            move_bones(changed, carried_ends(rig, moves))
            keep_footing(changed, old)
            refit(changed, before)


def change_build(rig: Rig, build: float, frame: float | None) -> None:
    with altering(rig) as before:
        build_property.store_build(rig, build, frame)
        if not before.is_build_keyed:
            refit(rig, before)


def check_parting(rig: Rig, overwrite: bool) -> None:
    """Before `change_joints` lets more of its joints come undone."""
    _check(rig, Outfit.lost_to_parting, overwrite)


def change_joints(rig: Rig, resized: list[int], growth: list[float], loose: list[int]) -> None:
    """Lets these parts change size too. `growth` is by part, and `loose` lists joints."""
    with altering(rig) as before:
        add_size_bones(rig, resized)
        rig.store(growth=growth, loose=loose)
        refit(rig, before)


def check_remaking(rig: Rig, rest: Rest, overwrite: bool) -> None:
    """Before its bones are built again for this other figure, and it is dressed anew."""
    _check(rig, lambda outfit: outfit.lost_to_figure(rest), overwrite)


def _check(rig: Rig, losses: _Losses, overwrite: bool) -> None:
    with inspecting(rig):
        if not overwrite:
            protect(losses(Outfit.of(rig)), overwrite)


@contextmanager
def inspecting(rig: Rig) -> Iterator[None]:
    """Object mode, for a figure that can be changed."""
    view_layer().update()
    if rig.object.library or rig.armature.library or rig.object.override_library:
        raise NudesError(f"{rig.object.name!r} is linked from another file; make it local first")
    if not rig.object.visible_get():
        raise NudesError(f"{rig.object.name!r} is hidden, or in another scene; show it first")
    with transaction(stand_in=rig.object):
        yield


@contextmanager
def altering(rig: Rig, losses: _Losses | None = None, overwrite: bool = False) -> Iterator[Outfit]:
    """For any change to its bones or skin. It gives what the rig wears before that change."""
    with inspecting(rig):
        before = Outfit.of(rig)
        protect(losses(before) if losses else (), overwrite)
        if sum(each.data == rig.armature for each in bpy.data.objects) > 1:
            rig.object.data = rig.armature.copy()  # its linked duplicates stay as they are
        if before.sculpt:
            rig.store(sculpt=before.sculpt)
        for part, bone in rig.bones().items():
            bone[MATERIAL_KEY] = before.materials[part]
        yield before
