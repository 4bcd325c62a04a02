"""A search for collisions, and perhaps their fix, as it is made in a copy of the scene."""

from typing import NamedTuple

from ...analysis.collisions.events import Collision
from ...analysis.collisions.rules import Search
from ...engine.correction.fix_collisions import Fix
from ...progress import Progress
from .check import Check

# The shares of the work that are done once the scene is open, and once it is fixed.
_OPENED, _FIXED = 0.1, 0.75


class Findings(NamedTuple):
    collisions: list[Collision]  # Those that are left.
    fixes: dict[str, Fix]  # By the name of the armature.


def searched(
    search: Search, meshes: bool, skins: bool, fixes: bool, progress: Progress
) -> Findings:
    check = Check.of(None, None if meshes else [], None, search, skins)
    progress(_OPENED)
    found = (
        check.fixes(lambda share: progress(_OPENED + share * (_FIXED - _OPENED))) if fixes else {}
    )
    if found:
        check.add_fixes(found)
    return Findings(check.collisions(), found)
