"""Writes an action's curves again, and leaves alone those that the user has keyed or edited."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import bpy
import numpy as np

from .. import compat, stored
from . import nla_stack
from .fcurves import Curve, write_curves
from .key_updates import digest_of

# On an action. By path, a digest of the curves that were asked for and one of the keys as written.
_RECORD_KEY = "nudes_written"


@dataclass(frozen=True, eq=False)
class Rewrite:
    """What has to change for an action to hold some curves. All three are by data path."""

    curves: dict[str, list[Curve]]
    stale: set[str]  # whose curves are new, are different or are no longer wanted
    edited: set[str]  # whose keys are the user's own, or are not as they were written

    @classmethod
    def of(cls, action: Any, curves: Iterable[Curve]) -> "Rewrite":
        """The action may be None, if it is yet to be made."""
        wanted: dict[str, list[Curve]] = defaultdict(list)
        for curve in curves:
            wanted[curve.path].append(curve)
        record = _record_of(action)
        asked = {path: digests["asked"] for path, digests in record.items()}
        stale = {path for path, own in wanted.items() if asked.get(path) != _digest(own)}
        edited = {
            path
            for path, own in _by_path(action).items()
            if path not in record or record[path]["written"] != _digest_as_keyed(own)
        }
        return cls(dict(wanted), stale | (record.keys() - wanted.keys()), edited)

    @property
    def in_the_way(self) -> list[str]:
        """The names of the bones whose hand-edited keys would be replaced."""
        paths = self.stale & self.edited
        names = (path.removeprefix('pose.bones["').partition('"]')[0] for path in paths)
        return sorted(set(map(bpy.utils.unescape_identifier, names)))

    def sparing_edits(self) -> "Rewrite":
        return replace(self, stale=self.stale - self.edited)

    def carry_out(self, owner: Any, action: Any) -> None:
        present, record = _by_path(action), _record_of(action)
        for path in self.stale:
            record.pop(path, None)
            for curve in present.get(path, ()):
                compat.channels(action).fcurves.remove(curve)
        nla_stack.put_at_rest(owner, self.stale - self.curves.keys())
        fresh = {path: own for path, own in self.curves.items() if path in self.stale}
        write_curves(action, (curve for own in fresh.values() for curve in own))
        present = _by_path(action)
        for path, own in fresh.items():
            record[path] = {"asked": _digest(own), "written": _digest_as_keyed(present[path])}
        stored.save(action, {"paths": record}, _RECORD_KEY)
        action.update_tag()
        nla_stack.refresh(owner)


@contextmanager
def refitting(action: Any) -> Iterator[None]:
    """Meanwhile the add-on itself may alter the action's keys, and that is no edit by hand."""
    if _RECORD_KEY not in action:
        yield
        return
    record = _record_of(action)
    untouched = record.keys() - Rewrite.of(action, ()).edited
    yield
    present = _by_path(action)
    for path in untouched & present.keys():
        if (digest := _digest_as_keyed(present[path])) != record[path]["written"]:
            record[path] = {"asked": 0, "written": digest}
    stored.save(action, {"paths": record}, _RECORD_KEY)


def successor(
    owner: Any, layer: nla_stack.Layer | None, curves: list[Curve]
) -> tuple[Any, Rewrite]:
    """A copy of the layer's action, or else an empty one; and what would give it these curves."""
    action: Any = layer.action.copy() if layer else compat.new_action(owner, owner.name)
    action.use_fake_user = False
    if _RECORD_KEY not in action:
        _adopt(action, {curve.path for curve in curves})
    return action, Rewrite.of(action, curves)


def _adopt(action: Any, paths: set[str]) -> None:
    """For an action from before there was a record: these curves are ours if they look it."""
    present = _by_path(action)
    record = {
        path: {"asked": 0, "written": _digest_as_keyed(present[path])}
        for path in present.keys() & paths
        if all(key.interpolation == "LINEAR" for c in present[path] for key in c.keyframe_points)
    }
    stored.save(action, {"paths": record}, _RECORD_KEY)


def _record_of(action: Any) -> dict[str, dict[str, int]]:
    has_one = action is not None and _RECORD_KEY in action
    return dict(stored.load(action, _RECORD_KEY)["paths"]) if has_one else {}


def _by_path(action: Any) -> dict[str, list[Any]]:
    found: dict[str, list[Any]] = {}
    for curve in nla_stack.curves_in(action) if action else ():
        found.setdefault(curve.data_path, []).append(curve)
    return found


def _digest(curves: list[Curve]) -> int:
    numbers = np.concatenate([np.r_[each.component, each.frames, each.values] for each in curves])
    return zlib.crc32(numbers.astype(np.float32).tobytes())


def _digest_as_keyed(fcurves: list[Any]) -> int:
    """A modifier is the user's work too."""
    return digest_of(fcurves) + sum(len(curve.modifiers) for curve in fcurves)
