"""Keeps the stage's state frame by frame, and makes a Motion of it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....motion.motion import Camera, Motion
from ..scene import Scene


class Recorder:
    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.frames: list[int] = []
        self._poses: list[NDArray[np.float64]] = []
        # Most of the state seldom changes, so it is kept only for the samples where it does.
        self._changes: dict[str, dict[int, NDArray[Any]]] = {n: {} for n in scene.stage.changed}
        self._titles: dict[int, str] = {}

    def record(self) -> None:
        stage = self.scene.stage
        if not self.frames:
            self._titles = {p: name for name, p in reversed(stage.figures) if p is not None}
        for name in stage.changed:
            self._changes[name][len(self.frames)] = getattr(stage, name).copy()
        stage.changed.clear()
        self.frames.append(self.scene.frame)
        self._poses.append(stage.poses[:-1].copy())

    def motion(self, count: int) -> Motion:
        """The first `count` samples."""
        scene, stage = self.scene, self.scene.stage
        centres, orientations = (
            np.empty((count, stage.size, 3)),
            np.empty((count, stage.size, 3, 3)),
        )
        for sample, poses in enumerate(self._poses[:count]):
            centres[sample], orientations[sample] = poses[:, 3, :3], poses[:, :3, :3].swapaxes(1, 2)
        self._poses.clear()
        at_first = self._padded(self._changes["joined"][0])
        order = np.argsort(~at_first, kind="stable")
        joints = tuple(stage.joints[number] for number in order)
        offsets = self._history("offsets", count, lambda state: self._padded(state)[order])
        semi_axes = self._history("semi_axes", count, lambda state: state[:-1])
        made = int(at_first.sum())
        camera = self._history("camera", count)
        light = self._history("light", count, lambda state: state.clip(0, 255))
        return Motion(
            figure=replace(
                scene.script.figure,
                semi_axes=semi_axes[0],
                joints=joints[:made],
                offsets=offsets[0, :made],
                titles=self._titles,
            ),
            frames=np.array(self.frames[:count], dtype=float),
            centres=centres,
            orientations=orientations,
            semi_axes=semi_axes,
            colours=self._history("colours", count, lambda state: state.clip(0, 255)),
            opacities=self._history("opacities", count, lambda state: state.clip(0, 1)),
            joints=joints,
            offsets=offsets,
            joined=self._history("joined", count, lambda state: self._padded(state)[order]),
            camera=Camera(camera[:, 0], camera[:, 1]),
            light=None if (light == 255).all() else light,
            textures=tuple(scene.textures),
            touches=tuple(scene.touches),
            collision_rules=tuple(scene.collision_rules),
            cues=tuple(scene.cues),
            figure_frame=scene.figure_frame,
            source=scene.script.source,
            notices=[*scene.script.notices, *scene.reporter.notices.values()],
        )

    def _padded(self, state: NDArray[Any]) -> NDArray[Any]:
        """With room for the joints that were made later."""
        later = len(self.scene.stage.joints) - len(state)
        return np.concatenate([state, np.zeros((later, *state.shape[1:]), state.dtype)])

    def _history(
        self, name: str, count: int, finish: Callable[[NDArray[Any]], NDArray[Any]] = np.asarray
    ) -> NDArray[Any]:
        changes = self._changes[name]
        states = np.array([finish(state) for state in changes.values()])
        if len(states) == 1:
            return np.broadcast_to(states, (count, *states.shape[1:]))
        result: NDArray[Any] = states[
            np.searchsorted(list(changes), np.arange(count), side="right") - 1
        ]
        return result
