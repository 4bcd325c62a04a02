"""Changes to a figure that is in the scene: its skin, its proportions and its build.

Each keeps the user's work where it can. Where it cannot, it raises a HandEditedError before
anything has changed, unless the caller may `overwrite`. A `check_` function raises the same error
and changes nothing, for callers that have several changes to make.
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
from ..animation.nla_stack import fit_strips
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

# A function that names the user's work which a change would lose.
_Losses = Callable[[Outfit], list[str]]


def check_skin(rig: Rig, skin: str, overwrite: bool) -> None:
    """Raise an error if `change_skin` would lose the user's work."""
    if skin != rig.setting("skin"):
        _check(rig, lambda outfit: outfit.lost_to_skin(skin), overwrite)


def change_skin(rig: Rig, skin: str, overwrite: bool = False) -> None:
    """Give the figure this kind of skin. If it has that kind, the skin is only refitted."""
    if skin == rig.setting("skin"):
        with altering(rig) as before:
            refit(rig, before)
        return
    with altering(rig, lambda outfit: outfit.lost_to_skin(skin), overwrite) as before:
        replace_skin(rig, before, skin)


def check_features(rig: Rig, overwrite: bool, **features: bool) -> None:
    """Raise an error if `change_features` would lose the user's work."""
    if any(is_on != bool(rig.setting(name)) for name, is_on in features.items()):
        _check(rig, lambda outfit: outfit.lost_to_features(features), overwrite)


def change_features(rig: Rig, overwrite: bool = False, **features: bool) -> None:
    """Turn the figure's `hands` or `face` on or off, and key them from its actions' cues."""
    if rig.is_character:  # It has its own, and its mesh is never made anew.
        return
    if features.get("face", rig.setting("face")):
        check_cues(rig.object)
    with altering(rig, lambda outfit: outfit.lost_to_features(features), overwrite) as before:
        rig.store(**features)
        refit(rig, before)
        playing = [holder.action for holder in holders(rig.object)]
        for action in dict.fromkeys(playing + actions_of(rig.object)):
            if stored.is_ours(action):
                key_cues(rig, action)
                fit_strips(rig.object, action)


def change_proportions(rig: Rig, proportions: Proportions) -> None:
    """Give the figure new proportions, and adapt its bones, its actions and its skin to them."""
    if rig.is_character:  # Those that were saved with a score were for another figure.
        return
    reshaped_rig = replace(rig, rest=instance_of(rig.template(), proportions))
    old_proportions = rig.proportions()
    with altering(rig) as before:
        rig.store(proportions=asdict(proportions))
        if proportions.shape() == old_proportions.shape():
            return
        # The build moves only the skin, so it has no say in where the bones go.
        old_shape = before.shape._replace(build=0.0)
        new_shape = old_shape._replace(rest=reshaped_rig.rest)
        moves = moves_between(rig.template(), old_shape, new_shape)
        move_bones(reshaped_rig, carried_ends(rig, moves))
        keep_footing(reshaped_rig, old_proportions)
        refit(reshaped_rig, before)


def change_build(rig: Rig, build: float, frame: float | None) -> None:
    """Set the figure's build, from lean (-1) to heavy (1), and key it if a frame is given."""
    with altering(rig) as before:
        build_property.store_build(rig, build, frame)
        if not before.is_build_keyed:
            refit(rig, before)


def check_parting(rig: Rig, overwrite: bool) -> None:
    """Raise an error if letting more joints come undone would lose the user's work."""
    _check(rig, Outfit.lost_to_loose_joint, overwrite)


def change_joints(rig: Rig, resized: list[int], growth: list[float], loose: list[int]) -> None:
    """Let the `resized` parts change size too, and refit the skin.

    `growth` is the greatest factor by which each part grows, and `loose` lists the joints that come
    undone.
    """
    with altering(rig) as before:
        add_size_bones(rig, resized)
        rig.store(growth=growth, loose=loose)
        refit(rig, before)


def check_remaking(rig: Rig, rest: Rest, overwrite: bool) -> None:
    """Raise an error if rebuilding the bones and skin as this figure would lose the user's work."""
    _check(rig, lambda outfit: outfit.lost_to_figure(rest), overwrite)


def _check(rig: Rig, losses: _Losses, overwrite: bool) -> None:
    with inspecting(rig):
        if not overwrite:
            protect(losses(Outfit.of(rig)), overwrite)


@contextmanager
def inspecting(rig: Rig) -> Iterator[None]:
    """Run a block in object mode, after checking that the figure is local and visible."""
    view_layer().update()
    if rig.object.library or rig.armature.library or rig.object.override_library:
        raise NudesError(f"{rig.object.name!r} is linked from another file; make it local first")
    if not rig.object.visible_get():
        raise NudesError(f"{rig.object.name!r} is hidden, or in another scene; show it first")
    with transaction(stand_in=rig.object):
        yield


@contextmanager
def altering(rig: Rig, losses: _Losses | None = None, overwrite: bool = False) -> Iterator[Outfit]:
    """Wrap any change to a rig's bones or skin, and yield what the rig wears before it."""
    with inspecting(rig):
        before = Outfit.of(rig)
        if losses:
            protect(losses(before), overwrite)
        armature_users = [each for each in bpy.data.objects if each.data == rig.armature]
        if len(armature_users) > 1:
            rig.object.data = rig.armature.copy()  # Its linked duplicates stay as they are.
        if before.sculpt:
            rig.store(sculpt=before.sculpt)
        for part, bone in rig.bones().items():
            bone[MATERIAL_KEY] = before.materials[part]
        yield before
