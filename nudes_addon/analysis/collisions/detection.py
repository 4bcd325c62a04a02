"""Finds where a motion's parts are in each other, or in the floor."""

from collections.abc import Iterator

import numpy as np

from ...body.girdle import inner_parts
from ...body.rest import rests_of
from ...body.tree import Tree
from ...geometry.arrays import Flags, Floats, Indices, apply, length, runs_of
from ...geometry.contact import contact, distances, gap_bounds
from ...geometry.ellipsoids import Ellipsoids
from ...geometry.rotations import Y, angle_between
from ...motion.camera_framing import dancers_of
from ...motion.motion import Motion
from ...motion.tracks import shapes_at
from .broad_phase import RUN, Boxes, Hierarchy
from .events import Collision, Hits, events_of, spells
from .rules import FLOOR, Ruling, Search, Things
from .tunnelling import looks_needed, moments

_AT_ONCE = 150_000  # parts in samples
_NOT_WORTH_SKIPPING = 200  # samples
_UNSEEN = 0.02  # opacity


def things_of(motion: Motion) -> Things:
    return Things(
        motion, rests_of(motion.figure, motion.orientations[:: 1 + len(motion.frames) // 50])[0]
    )


def find_collisions(motion: Motion, search: Search) -> list[Collision]:
    finder = Finder(things_of(motion), search)
    return finder.events(finder.hits())


def tree_of(things: Things) -> Tree:
    groups = zip(things.motion.figure.groups, things.rests, strict=True)
    return things.motion.figure.tree(*(group[rest.root] for group, rest in groups))


class Finder:
    def __init__(self, things: Things, search: Search) -> None:
        self.things, self.search, self.motion = things, search, things.motion
        self.ruling, self.tree = Ruling(things, search.rules), tree_of(things)
        sensed = [sensor.part for sensor in search.sensors]
        groups = zip(things.motion.figure.groups, things.rests, strict=True)
        inner = [group[part] for group, rest in groups for part in inner_parts(rest)]
        inner += things.motion.figure.markers()
        whole = np.setdiff1d(np.arange(things.floor), sensed + inner)
        solids = np.array([*whole, *sensed], dtype=np.intp)
        self.hierarchy, order = Hierarchy.of(things, solids, self.ruling.insisted())
        self.owners, self.is_point = self.hierarchy.owners, order >= len(whole)
        places = np.reshape([sensor.place for sensor in search.sensors], (-1, 3))
        self.places = places[order[self.is_point] - len(whole)]
        # Hits are listed from this depth on.
        self.least = -search.depth - 1e-6 if search.touches else search.depth
        # A thing of few parts, such as a ball, may well go farther than its size in a frame.
        self.statures = np.array(
            [rest.stature() if len(rest.figure.parts) > 8 else np.inf for rest in things.rests]
        )
        self.stands, self.scenery = self._standing(), self._scenery()

    def _standing(self) -> Flags:
        """By part. A figure that is never clear of the floor was not meant to have one."""
        motion, stands = self.motion, np.zeros(self.things.floor, dtype=bool)
        lowest = motion.ellipsoids().lowest()
        for group in motion.figure.groups:
            size = np.abs(motion.semi_axes[0, group]).max()
            stands[group] = lowest[:, group].min(axis=1).max() > -self.search.depth - 0.25 * size
        return stands

    def _scenery(self) -> Indices:
        """By part and then for the floor: a number of its own if it is scenery, and else -1.

        Scenery is built as it is meant to be, into the floor and into other scenery.
        """
        motion, found = self.motion, np.full(self.things.floor + 1, -1)
        moving, found[-1] = set(dancers_of(motion)), len(self.things.rests)
        for number, (group, rest) in enumerate(
            zip(motion.figure.groups, self.things.rests, strict=True)
        ):
            found[group] = number if group[0] not in moving and rest.roles.missing else -1
        return found

    def solids(self, shapes: Ellipsoids) -> Ellipsoids:
        """Of shapes by sample and part."""
        centres, axes, sizes = (array[:, self.owners] for array in shapes)
        centres[:, self.is_point] += apply(axes[:, self.is_point], self.places)
        sizes[:, self.is_point] = 0
        return Ellipsoids(centres, axes, np.abs(sizes))

    def events(self, hits: Hits) -> list[Collision]:
        """Each names the smaller part first, as the one that is in the other."""
        floor, sizes = self.things.floor, np.abs(self.motion.figure.semi_axes).prod(axis=1)
        sizes = np.append(sizes, np.inf)
        swap = sizes[hits.first] > 1.001 * sizes[hits.second.clip(max=floor)]
        hits = hits._replace(
            first=np.where(swap, hits.second, hits.first),
            second=np.where(swap, hits.first, hits.second),
            directions=np.where(swap[:, None], -hits.directions, hits.directions),
        )
        events = events_of(hits, self.motion.frames, self.things.names, self.search.depth)
        # A dip into the floor that no frame shows is no passing through.
        return [e for e in events if e.parts[1] != FLOOR or np.ceil(e.first) <= e.last]

    def hits(self, chosen: Flags | None = None) -> Hits:
        """In the chosen samples, or in all. Only each spell's worst has its exact depth."""
        step, count = max(_AT_ONCE // len(self.owners) // RUN, 1) * RUN, len(self.motion.frames)
        runs = np.array([(0, count)]) if chosen is None else runs_of(chosen)
        # Each look has a price of its own, so those that are near together are made as one.
        is_apart = runs[1:, 0] - runs[:-1, 1] > _NOT_WORTH_SKIPPING
        firsts, stops = runs[np.append(True, is_apart), 0], runs[np.append(is_apart, True), 1]
        spans = [
            slice(start, min(start + step + 1, stop))
            for first, stop in zip(firsts, stops, strict=True)
            for start in range(first, max(stop - 1, first + 1), step)
        ]
        hits = Hits.together([each for span in spans for each in self._hits(span)])
        return self._with_exact_worsts(hits)

    def gives(self, frames: Floats, first: Indices, second: Indices) -> Floats:
        """By pair of things, how much deeper than usual it may go: without end if it is excused."""
        motion, floor = self.motion, self.things.floor
        rows = np.searchsorted(motion.frames, frames - 1e-6).clip(max=len(motion.frames) - 1)
        one, other = (self.scenery[each.clip(max=floor)] for each in (first, second))
        is_excused = (one >= 0) & (other >= 0) & (one != other)
        for parts in (first, second):
            is_part = parts < floor
            is_excused[is_part] |= motion.opacities[rows[is_part], parts[is_part]] < _UNSEEN
        for joint in range(len(motion.figure.joints), len(motion.joints)):
            one, other = motion.joints[joint].parts
            is_meant = ((first == one) & (second == other)) | ((first == other) & (second == one))
            is_excused |= is_meant & motion.joined[rows, joint]
        return np.where(is_excused, np.inf, self.ruling.gives(frames, first, second))

    def counted(self, hits: Hits) -> Hits:
        gives = self.gives(*hits[:3])
        return hits.only(hits.depths > np.where(gives > 0, gives + self.search.depth, self.least))

    def _hits(self, span: slice) -> Iterator[Hits]:
        frames = self.motion.frames[span]
        shapes = self.solids(self.motion.ellipsoids().only(span))
        rows, first, second = self.hierarchy.near(self._swept(shapes))
        kept = np.isfinite(self.gives(frames[rows], self.owners[first], self.owners[second]))
        rows, first, second = rows[kept], first[kept], second[kept]
        one, other = shapes.only(rows, first), shapes.only(rows, second)
        bounds = gap_bounds(one, other)
        near = bounds < -self.least
        yield self._measured(
            frames[rows[near]],
            first[near],
            second[near],
            shapes.only(rows[near], first[near]),
            shapes.only(rows[near], second[near]),
        )
        yield self._on_floor(frames, shapes)
        cuts = self._cuts(shapes)
        moves = ~cuts[rows, first] & ~cuts[rows, second]
        rows, first, second = rows[moves], first[moves], second[moves]
        looks = looks_needed(shapes, rows, first, second, bounds[moves], self.search.depth)
        if looks.any():
            times, pairs, at = moments(frames, rows, looks)
            extra = self.solids(shapes_at(self.motion, self.tree, times))
            first, second = first[pairs], second[pairs]
            yield self._measured(
                times[at], first, second, extra.only(at, first), extra.only(at, second)
            )

    def _swept(self, shapes: Ellipsoids) -> Boxes:
        """Each is round a solid from its sample to the next, with room for an arc."""
        reach = shapes.half_extents() + max(-self.least, 0)
        low, high = shapes.centres - reach, shapes.centres + reach
        turned = angle_between(shapes.orientations[1:], shapes.orientations[:-1])
        travel = length(np.diff(shapes.centres, axis=0)) + turned * shapes.semi_axes[1:].max(
            axis=-1
        )
        arc = (travel * np.tan(turned / 4) / 2)[..., None]
        low[:-1] = np.minimum(low[:-1], low[1:]) - arc
        high[:-1] = np.maximum(high[:-1], high[1:]) + arc
        return Boxes(low, high)

    def _measured(
        self, frames: Floats, first: Indices, second: Indices, one: Ellipsoids, other: Ellipsoids
    ) -> Hits:
        deepest = self.search.depth + self.gives(frames, self.owners[first], self.owners[second])
        gaps, normals = distances(one, other, -self.least, deepest)
        hits = Hits(
            frames,
            self.owners[first],
            self.owners[second],
            -gaps,
            one.farthest(normals) + normals * gaps[:, None] / 2,
            -normals,
        )
        return self.counted(hits)

    def _on_floor(self, frames: Floats, shapes: Ellipsoids) -> Hits:
        depths = -shapes.lowest()
        rows, solids = np.nonzero((depths > self.least) & self.stands[self.owners])
        floors, points = 0 * rows + self.things.floor, shapes.only(rows, solids).bottoms()
        hits = Hits(
            frames[rows], self.owners[solids], floors, depths[rows, solids], points, Y + 0 * points
        )
        return self.counted(hits)

    def _cuts(self, shapes: Ellipsoids) -> Flags:
        """By sample and solid: it is the last, or its whole figure is next put somewhere else."""
        starts = self.hierarchy.limbs[self.hierarchy.figures]
        steps = length(np.diff(shapes.centres, axis=0, append=np.inf))
        is_cut = np.minimum.reduceat(steps, starts, axis=1) >= self.statures / 2
        return np.repeat(is_cut, np.diff([*starts, len(self.owners)]), axis=1)

    def _with_exact_worsts(self, hits: Hits) -> Hits:
        every = spells(hits, self.motion.frames)
        is_exact = (hits.second >= self.things.floor) | (hits.depths <= self.search.depth)
        is_exact |= np.isin(hits.first, self.owners[self.is_point]) | np.isin(
            hits.second, self.owners[self.is_point]
        )
        for count in (2, 8, 64, len(is_exact)):
            tops = (rows[np.argsort(-hits.depths[rows])[:count]] for rows in every)
            doubtful = [top[~is_exact[top]] for top in tops if not is_exact[top[0]]]
            if not doubtful:
                break
            rows = np.concatenate(doubtful)
            times, at = np.unique(hits.frames[rows], return_inverse=True)
            shapes = self.shapes(times)
            found = contact(shapes.only(at, hits.first[rows]), shapes.only(at, hits.second[rows]))
            hits.depths[rows], hits.directions[rows] = -found.distance, -found.normal
            hits.points[rows], is_exact[rows] = (found.on_first + found.on_second) / 2, True
        return hits

    def shapes(self, times: Floats) -> Ellipsoids:
        """A copy, by time and part."""
        rows = np.searchsorted(self.motion.frames, times).clip(max=len(self.motion.frames) - 1)
        shapes = self.motion.ellipsoids().only(rows)
        if (between := self.motion.frames[rows] != times).any():
            for array, values in zip(
                shapes, shapes_at(self.motion, self.tree, times[between]), strict=True
            ):
                array[between] = values
        return shapes
