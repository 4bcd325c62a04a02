"""Changes to a figure that is in the scene: its skin, its proportions and its build."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace

import bpy

from ..body.proportions import Proportions, instance_of
from ..problems import NudesError
from . import builds, stored
from .bones import move_bones
from .context import transaction, view_layer
from .cueing import key_cues
from .dressing.skins import dress, remember_skin
from .editing.sources import actions_of, holders
from .faces.keying import check_cues
from .footing import keep_footing
from .rig import Rig


def change_skin(rig: Rig, skin: str) -> None:
    with altering(rig):
        dress(rig, skin)


def change_features(rig: Rig, **features: bool) -> None:
    """Gives it `hands` or a `face`, or takes them away."""
    if features.get("face", rig.setting("face")):
        check_cues(rig.object)
    with altering(rig):
        rig.store(**features)
        dress(rig, rig.setting("skin"))
        playing = [holder.action for holder in holders(rig.object)]
        for action in filter(stored.is_ours, dict.fromkeys(playing + actions_of(rig.object))):
            key_cues(rig, action)


def change_proportions(rig: Rig, proportions: Proportions) -> None:
    changed = replace(rig, rest=instance_of(rig.template(), proportions))
    before = rig.proportions()
    with altering(rig):
        rig.store(proportions=asdict(proportions))
        if proportions.shape() != before.shape():
            move_bones(changed)
            keep_footing(changed, before)
            dress(changed, rig.setting("skin"))


def change_build(rig: Rig, build: float, frame: float | None) -> None:
    with altering(rig):
        was_driven = builds.is_keyed(rig)
        builds.store_build(rig, build, frame)
        if not was_driven:
            dress(rig, rig.setting("skin"))


@contextmanager
def altering(rig: Rig) -> Iterator[None]:
    """For any change to its bones or skin."""
    view_layer().update()
    if rig.object.library or rig.armature.library or rig.object.override_library:
        raise NudesError(f"{rig.object.name!r} is linked from another file; make it local first")
    if not rig.object.visible_get():
        raise NudesError(f"{rig.object.name!r} is hidden, or in another scene; show it first")
    with transaction(stand_in=rig.object):
        remember_skin(rig)
        if sum(each.data == rig.armature for each in bpy.data.objects) > 1:
            rig.object.data = rig.armature.copy()  # its linked duplicates stay as they are
        yield
