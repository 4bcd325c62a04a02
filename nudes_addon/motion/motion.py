"""A Motion: where every part is at each sample time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..body.figure import Figure, Joint
from ..body.rest import Rest
from ..geometry.arrays import Flags, Floats, apply
from ..geometry.ellipsoids import Ellipsoids
from ..problems import Notice
from .cues import Cue

FRAMES_PER_SECOND = 20  # the rate that NUDES films were made for


class Camera(NamedTuple):
    """A parallel view along z of R(x,a) R(y,b) R(z,c) (point - place)."""

    angles: Floats  # (samples, 3): a, b and c in degrees
    place: Floats  # (samples, 3)
    width: float = 1000.0


class Count(NamedTuple):
    """Where one of a score's own frames falls."""

    frame: float
    bar: int
    beat: float  # in that bar, from 1
    line: int


class Billing(NamedTuple):
    """Who dances one stave of a score."""

    name: str  # the dancer's, or their figure's if the stave gives none
    figure: str  # the built-in name or the script that the figure was made from
    number: int  # from 0; it gives the ending of their parts' names


class Marker(NamedTuple):
    frame: float
    text: str


class Music(NamedTuple):
    """The recording that a score is danced to."""

    name: str  # as the score has it, which may be ""
    path: str  # or "" if there is none that may be read
    frame: float  # on which the recording begins
    line: int


class Texture(NamedTuple):
    """From this frame on, the image is wrapped round the part."""

    frame: float
    part: int
    image: str
    pixel: tuple[float, float]  # the one at the tip of the part's x axis
    digest: str = ""  # of the image's file, by which a packed copy is known


class Touch(NamedTuple):
    """A contact that the source asked for and that holds in these frames."""

    part: int
    other: int | None  # None is the floor
    first: float
    last: float
    line: int


class CollisionRule(NamedTuple):
    """From this frame on, whether the pair may pass through each other. None is every part."""

    frame: float
    part: int | None
    other: int | None
    allowed: bool
    depth: float | None = None  # how far they may press together, if not right through


@dataclass(frozen=True, eq=False)
class Motion:
    """NUDES coordinates and units. Arrays that never change may be read-only views."""

    figure: Figure  # with the sizes and joints of the first sample
    frames: Floats  # (samples,)
    centres: Floats  # (samples, parts, 3)
    orientations: Floats  # (samples, parts, 3, 3); the columns are the part's own axes
    semi_axes: Floats  # (samples, parts, 3)
    colours: Floats  # (samples, parts, 3), sRGB from 0 to 255
    opacities: Floats  # (samples, parts), from 0 to 1
    joints: tuple[Joint, ...]  # the figure's, then those that are made later
    offsets: Floats  # (samples, joints, 2, 3), as in Figure
    joined: Flags  # (samples, joints)
    camera: Camera | None = None
    light: Floats | None = None  # (samples, 3), sRGB from 0 to 255
    textures: tuple[Texture, ...] = ()
    touches: tuple[Touch, ...] = ()
    collision_rules: tuple[CollisionRule, ...] = ()
    cues: tuple[Cue, ...] = ()
    figure_frame: float | None = None  # the frame that the source marks as a figure to dance
    rate: float | None = None  # the frames a second that a score was danced at; a script has none
    counts: tuple[Count, ...] = ()
    music: Music | None = None
    markers: tuple[Marker, ...] = ()
    dancers: tuple[list[int], ...] = ()  # the parts of each of a score's, in its order
    cast: tuple[Billing, ...] = ()  # who each of those is
    is_sparse: bool = False  # its samples are positions for curves to pass through
    is_dense: bool = False  # they are close enough to be played joint by joint
    counts_beginnings: bool = False  # a movement goes by the beat that it starts on
    source: str = ""
    notices: list[Notice] = field(default_factory=list)
    staves: tuple[int, ...] = ()  # by dancer, the index of the part that they dance
    formation_changes: tuple[tuple[float, float], ...] = ()  # the first and last frame of each
    workings: Any = None  # the score as it was read, for printing and editing
    rehearsal: Any = None  # what the engine needs in order to dance only a part of it again
    reading: Any = None  # what it was read from, for an import to keep

    @property
    def parts(self) -> tuple[str, ...]:
        return self.figure.parts

    @property
    def seconds(self) -> Floats:
        """By sample, from frame 1."""
        return (self.frames - 1) / (self.rate or FRAMES_PER_SECOND)

    def joint_positions(self) -> dict[str, Floats]:
        """By name, and then by sample. One that has come undone goes with its first part."""
        parts = [joint.parts[0] for joint in self.joints]
        places = self.centres[:, parts] + apply(self.orientations[:, parts], self.offsets[:, :, 0])
        return {joint.name: places[:, number] for number, joint in enumerate(self.joints)}

    def ellipsoids(self) -> Ellipsoids:
        return Ellipsoids(self.centres, self.orientations, self.semi_axes)

    def centres_of_mass(self) -> Floats:
        """By sample, of the largest connected figure."""
        figure = self.only(max(self.figure.groups, key=len))
        return figure.figure.centre_of_mass(figure.ellipsoids())

    def at_sample(self, sample: int) -> "Motion":
        """A still of one sample, as frame 1, with the sizes and joints that it has then."""
        still = self.resampled(lambda array: array[[sample]])
        held = np.flatnonzero(still.joined[0])
        joints, offsets = tuple(self.joints[each] for each in held), still.offsets[:, held]
        figure = replace(
            self.figure, semi_axes=still.semi_axes[0], joints=joints, offsets=offsets[0]
        )
        shown = {t.part: t._replace(frame=1) for t in self.textures if t.frame <= still.frames[0]}
        return replace(
            still,
            figure=figure,
            frames=np.ones(1),
            joints=joints,
            offsets=offsets,
            joined=still.joined[:, held],
            textures=tuple(shown.values()),
            touches=(),
            cues=(),
            figure_frame=None,
        )

    def as_written(self) -> "Motion":
        """A score's own frames, and none between. A script has no others."""
        if not self.counts:
            return self
        frames = self.at_frames([count.frame for count in self.counts]).frames
        return replace(self.at_frames(np.unique(frames).tolist()), is_sparse=True)

    def at_frames(self, frames: Sequence[float]) -> "Motion":
        """The samples that are on these."""
        rows = np.searchsorted(self.frames, np.subtract(frames, 0.03))
        return self.resampled(lambda array: array[rows])

    def held(self, frames: Floats) -> "Motion":
        """Its first sample, at all these frames."""
        still = self.resampled(
            lambda array: np.broadcast_to(array[0], (len(frames), *array.shape[1:]))
        )
        return replace(still, frames=frames)

    @classmethod
    def of_rest(cls, rest: Rest) -> "Motion":
        """A still of a figure at rest, in grey."""
        figure, count = rest.figure, len(rest.figure.parts)
        centres, orientations, sizes = (array[None] for array in rest.ellipsoids())
        looks = np.full((1, count, 3), 190.0), np.ones((1, count))
        joined = np.ones((1, len(figure.joints)), dtype=bool)
        shape = figure, np.ones(1), centres, orientations, sizes
        return cls(*shape, *looks, figure.joints, figure.offsets[None], joined)

    def only(self, parts: list[int]) -> "Motion":
        """The movement and colours of these parts, with the joints that they first have."""
        figure, joints = self.figure.only(parts)
        numbers = {part: number for number, part in enumerate(parts)}
        return replace(
            self,
            figure=figure,
            joints=figure.joints,
            **{name: _columns(getattr(self, name), parts) for name in _BY_PART},
            **{name: _columns(getattr(self, name), joints) for name in _BY_JOINT},
            textures=tuple(
                t._replace(part=numbers[t.part]) for t in self.textures if t.part in numbers
            ),
            touches=(),
            cues=tuple(cue for cue in self.cues if cue.part in figure.parts),
            dancers=(),
            cast=(),
            collision_rules=(),
        )

    def retimed(self, start: float, stretch: float) -> "Motion":
        """With frame 1 at `start`, and each frame `stretch` frames long."""

        def at(frame: Any) -> Any:
            return start + (frame - 1) * stretch

        return replace(
            self,
            frames=at(self.frames),
            textures=tuple(t._replace(frame=at(t.frame)) for t in self.textures),
            touches=tuple(t._replace(first=at(t.first), last=at(t.last)) for t in self.touches),
            cues=tuple(c._replace(first=at(c.first), last=at(c.last)) for c in self.cues),
            collision_rules=tuple(r._replace(frame=at(r.frame)) for r in self.collision_rules),
            counts=tuple(count._replace(frame=at(count.frame)) for count in self.counts),
            formation_changes=tuple((at(a), at(b)) for a, b in self.formation_changes),
            music=self.music and self.music._replace(frame=at(self.music.frame)),
            markers=tuple(marker._replace(frame=at(marker.frame)) for marker in self.markers),
            notices=[n if n.frame is None else replace(n, frame=at(n.frame)) for n in self.notices],
            figure_frame=None if self.figure_frame is None else at(self.figure_frame),
        )

    def resampled(self, change: Callable[[NDArray[Any]], NDArray[Any]], **given: Any) -> "Motion":
        """With `change` made along the time axis of every array that is not given."""
        frames = change(self.frames)

        def changed(array: NDArray[Any]) -> NDArray[Any]:
            if is_constant(array):
                return np.broadcast_to(array[0], (len(frames), *array.shape[1:]))
            return change(array)

        arrays: dict[str, Any] = {
            n: changed(getattr(self, n)) for n in (*_BY_PART, *_BY_JOINT) if n not in given
        }
        camera = self.camera and Camera(
            changed(self.camera[0]), changed(self.camera[1]), self.camera[2]
        )
        light = None if self.light is None else changed(self.light)
        return replace(self, frames=frames, camera=camera, light=light, **arrays, **given)


_BY_PART = ("centres", "orientations", "semi_axes", "colours", "opacities")
_BY_JOINT = ("offsets", "joined")


def is_constant(array: NDArray[Any]) -> bool:
    """Whether it is one sample seen many times, which costs no memory and no work."""
    return array.strides[0] == 0


def _columns(array: NDArray[Any], columns: list[int]) -> Any:
    if columns and columns == list(range(columns[0], columns[-1] + 1)):
        return array[:, columns[0] : columns[-1] + 1]
    if is_constant(array):
        return np.broadcast_to(array[0, columns], (len(array), len(columns), *array.shape[2:]))
    return array[:, columns]
