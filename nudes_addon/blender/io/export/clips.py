"""Makes a take into a clip: a file's channels, with the travel and the loop asked for."""

from typing import NamedTuple

import numpy as np

from ....geometry.arrays import Floats
from .loops import closed, closed_values, gap_of
from .options import ClipOptions
from .takes import ROOT, Skeleton, Take, Weights, varies
from .transforms import Channels
from .travel import Way, way_of


class Clip(NamedTuple):
    name: str
    fps: float
    channels: list[Channels]  # for each skeleton
    weights: Weights
    gap: float  # the metres that a loop had to make up, at the worst joint

    @property
    def frame_count(self) -> int:
        return len(self.channels[0].places)


def clip_of(take: Take, bound: list[Skeleton], options: ClipOptions) -> Clip:
    """`bound` are the take's skeletons as the file has them at rest."""
    shared = shared_way(take, options).matrices()
    all_channels, gaps = [], [0.0]
    for skeleton, own, poses in zip(bound, take.skeletons, take.poses, strict=True):
        if options.travel == "in-place":
            # Scenery is put where it was at the start, and does not slide past.
            poses = np.linalg.inv(shared if varies(poses) else shared[:1])[:, None] @ poses
            channels = _with_root(skeleton, poses, skeleton.rest[ROOT])
        else:
            way = way_of(own, poses, take.fps, options.loop)
            channels = _with_root(skeleton, poses, way.matrices())
        if options.loop:
            gaps.append(gap_of(skeleton, channels))
            channels = closed(skeleton, channels, take.fps)
        if options.travel == "hips":
            channels = _with_root(skeleton, channels.poses(skeleton.parents), skeleton.rest[ROOT])
        all_channels.append(channels)
    weights = _closed_weights(take) if options.loop else take.weights
    return Clip(take.name, take.fps, all_channels, weights, max(gaps))


def shared_way(take: Take, options: ClipOptions) -> Way:
    """Return the travel that a clip leaves out. It is one for all, so that partners keep hold."""
    if options.travel != "in-place":
        return Way(np.zeros((1, 3)), np.zeros(1))
    everyone = list(zip(take.skeletons, take.poses, strict=True))
    moving = [(skeleton, poses) for skeleton, poses in everyone if varies(poses)] or everyone
    dancers = [(skeleton, poses) for skeleton, poses in moving if skeleton.is_human] or moving
    ways = [way_of(skeleton, poses, take.fps, options.loop) for skeleton, poses in dancers]
    return Way(np.mean([way.places for way in ways], axis=0), ways[0].headings)


def _with_root(skeleton: Skeleton, poses: Floats, root: Floats) -> Channels:
    """Return the channels that put the root bone there, and leave all the others as they are."""
    poses = poses.copy()
    poses[:, ROOT] = root
    return Channels.of(poses, skeleton.parents)


def _closed_weights(take: Take) -> Weights:
    return {
        mesh: {
            key: closed_values(values, take.fps).clip(values.min(), values.max())
            for key, values in keys.items()
        }
        for mesh, keys in take.weights.items()
    }


def keyed_frames(values: Floats) -> list[int]:
    """Return the frames of a channel that a file needs: all, or for one that is still, the ends."""
    last = len(values) - 1
    return list(range(last + 1)) if varies(values) else sorted({0, last})


def moving_keys(clips: list[Clip]) -> dict[int, set[str]]:
    """Return, by mesh, the shape keys that have more than one value in all the clips."""
    return {
        mesh: {key for key in keys if varies(np.concatenate([c.weights[mesh][key] for c in clips]))}
        for mesh, keys in clips[0].weights.items()
    }
