"""The collision fix that an import asks for, which is made again when the source changes."""

from typing import Any

from ...analysis.collisions.rules import DEPTH, Search
from ...problems import Notice, NudesError
from ..animation import nla_stack
from ..animation.written_keys import Rewrite
from ..generators.setup import check_ready
from ..rig.rig import Rig
from ..sources.source import actions_of, remember_actions
from .check import Check

_OF_IMPORT_KEY = "nudes_import_fix"  # on an action


def refix(rigs: list[Rig], frames: tuple[float, float], source: str) -> list[Notice]:
    """Fixes these figures' collisions in place of any earlier such fix, and tells what is left.

    A fix whose keys were edited by hand stays, and the new one goes over it.
    """
    try:
        for rig in rigs:
            check_ready(rig)
    except NudesError as error:
        return [Notice(f"collisions are not fixed again: {error.message}", source)]
    for rig in rigs:
        for action in filter(_is_replaceable, actions_of(rig.object)):
            remember_actions(rig.object, [a for a in actions_of(rig.object) if a != action])
            nla_stack.remove_layers(rig.object, action)
    check = Check.of(rigs, [], frames, Search(DEPTH * rigs[0].scale), skins=False)
    for action in check.fix():
        action[_OF_IMPORT_KEY] = True
    return [each.notice(source) for each in check.collisions()]


def _is_replaceable(action: Any) -> bool:
    return _OF_IMPORT_KEY in action and not Rewrite.of(action, ()).edited
