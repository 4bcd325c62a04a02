"""Writes an action's curves again, and leaves alone those that the user has keyed or edited.

The action keeps a record with two digests for each data path. "asked" is of the curves that were
last asked for, and tells whether new ones differ. "written" is of the keyframes as Blender then
held them, and tells whether the user has edited them since.
"""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import bpy
import numpy as np
from bpy.types import Action, FCurve

from .. import compat, stored
from ..typed import Animatable, has_property
from . import nla_stack
from .fcurves import Curve, has_linear_keys, write_curves
from .key_updates import digest_of

_Record = dict[str, dict[str, int]]

_RECORD_KEY = "nudes_written"
_UNKNOWN = 0  # As the "asked" digest, this makes the next rewrite replace the keys.


@dataclass(frozen=True, eq=False)
class Rewrite:
    """What has to change for an action to hold some curves."""

    curves: dict[str, list[Curve]]  # the wanted curves, by data path
    stale: set[str]  # the paths whose curves are new, different or no longer wanted
    edited: set[str]  # the paths whose keys are the user's own, or are not as they were written

    @classmethod
    def of(cls, action: Action | None, curves: Iterable[Curve]) -> "Rewrite":
        """Compare the curves with an action, which is None if it is yet to be made."""
        wanted: dict[str, list[Curve]] = {}
        for curve in curves:
            wanted.setdefault(curve.path, []).append(curve)
        record = _load_record(action)
        different = {
            path
            for path, path_curves in wanted.items()
            if path not in record or record[path]["asked"] != _digest_asked(path_curves)
        }
        unwanted = record.keys() - wanted.keys()
        edited = {
            path
            for path, fcurves in _fcurves_by_path(action).items()
            if path not in record or record[path]["written"] != _digest_written(fcurves)
        }
        return cls(wanted, different | unwanted, edited)

    @property
    def edits_lost_to_paint(self) -> list[str]:
        """The names of the bones whose hand-edited keys would be replaced."""
        return sorted({_bone_name(path) for path in self.stale & self.edited})

    def sparing_edits(self) -> "Rewrite":
        """Return the same rewrite, without the paths that the user has edited."""
        return replace(self, stale=self.stale - self.edited)

    def carry_out(self, owner: Animatable, action: Action) -> None:
        """Replace the F-curves of the stale paths, and bring the record up to date."""
        old_fcurves = _fcurves_by_path(action)
        record = _load_record(action)
        for path in self.stale:
            record.pop(path, None)
            for fcurve in old_fcurves.get(path, ()):
                compat.channels(action).fcurves.remove(fcurve)
        nla_stack.put_at_rest(owner, self.stale - self.curves.keys())

        fresh = {path: curves for path, curves in self.curves.items() if path in self.stale}
        write_curves(action, (curve for curves in fresh.values() for curve in curves))
        new_fcurves = _fcurves_by_path(action)
        for path, curves in fresh.items():
            written = _digest_written(new_fcurves[path])
            record[path] = {"asked": _digest_asked(curves), "written": written}
        _save_record(action, record)
        action.update_tag()
        nla_stack.refresh(owner)


@contextmanager
def refitting(action: Action) -> Iterator[None]:
    """Let the add-on alter the action's keys in this block without that counting as a hand edit."""
    if not has_property(action, _RECORD_KEY):
        yield
        return
    record = _load_record(action)
    unedited = record.keys() - Rewrite.of(action, ()).edited
    yield
    fcurves = _fcurves_by_path(action)
    for path in unedited & fcurves.keys():
        written = _digest_written(fcurves[path])
        if written != record[path]["written"]:
            record[path] = {"asked": _UNKNOWN, "written": written}
    _save_record(action, record)


def successor(
    owner: Animatable, layer: nla_stack.Layer | None, curves: list[Curve]
) -> tuple[Action, Rewrite]:
    """Return a copy of the layer's action, or an empty one, and its rewrite to these curves."""
    action = layer.action.copy() if layer else compat.new_action(owner, owner.name)
    action.use_fake_user = False
    if not has_property(action, _RECORD_KEY):
        _start_record(action, {curve.path for curve in curves})
    return action, Rewrite.of(action, curves)


def _start_record(action: Action, paths: set[str]) -> None:
    """Give a record to an action that has none. Of these paths, those with linear keys are ours."""
    fcurves = _fcurves_by_path(action)
    record = {
        path: {"asked": _UNKNOWN, "written": _digest_written(fcurves[path])}
        for path in fcurves.keys() & paths
        if all(has_linear_keys(fcurve) for fcurve in fcurves[path])
    }
    _save_record(action, record)


def _load_record(action: Action | None) -> _Record:
    if action is None or not has_property(action, _RECORD_KEY):
        return {}
    return dict(stored.load(action, _RECORD_KEY)["paths"])


def _save_record(action: Action, record: _Record) -> None:
    stored.save(action, {"paths": record}, _RECORD_KEY)


def _fcurves_by_path(action: Action | None) -> dict[str, list[FCurve]]:
    groups: dict[str, list[FCurve]] = {}
    if action:
        for fcurve in nla_stack.curves_in(action):
            groups.setdefault(fcurve.data_path, []).append(fcurve)
    return groups


def _bone_name(path: str) -> str:
    escaped, _, _ = path.removeprefix('pose.bones["').partition('"]')
    return bpy.utils.unescape_identifier(escaped)


def _digest_asked(curves: list[Curve]) -> int:
    numbers = [np.r_[curve.component, curve.frames, curve.values] for curve in curves]
    return zlib.crc32(np.concatenate(numbers).astype(np.float32).tobytes())


def _digest_written(fcurves: list[FCurve]) -> int:
    """Return a digest of the keys and of the number of modifiers, which are the user's work too."""
    return digest_of(fcurves) + sum(len(fcurve.modifiers) for fcurve in fcurves)
