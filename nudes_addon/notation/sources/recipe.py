"""A Recipe: all that is needed to perform a source again, and to get the same movement."""

import posixpath
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ...body.rest import Rest
from ...motion.motion import Billing, Motion
from ..formats import format_of
from ..stage.figures import Cast
from ..stage.settings import Settings, StandIn
from ..text.folder import ELSEWHERE, Folder, is_inside
from .edits_file import Timing


@dataclass(frozen=True)
class Recipe:
    """All that an animation's first layer depends on, but the figures that dance it."""

    path: str  # of the source's file, or just a name if it has none
    text: str
    fps: float
    start: float = 1.0
    stretch: float = 1.0
    written_keys: bool = False
    options: dict[str, Any] = field(
        default_factory=dict
    )  # A figure goes by its name in the folder.
    colours: dict[str, list[float]] | None = None  # by part, of figures that a script does not make
    cast: tuple[Billing, ...] = ()
    stand_ins: tuple[StandIn, ...] = ()
    # The Folder's copies of the files that it names. Version 1 of the stored data has none.
    texts: dict[str, str] | None = None
    pictures: dict[str, str] = field(default_factory=dict)
    allowed: tuple[Path, ...] = ()  # other folders that it may read; they are never stored

    @property
    def is_score(self) -> bool:
        return format_of(Path(self.path)).is_score

    @property
    def has_file(self) -> bool:
        return Path(self.path).is_absolute()

    @property
    def edits_path(self) -> str:
        return f"{self.path}.edits"

    @property
    def timing(self) -> Timing:
        """Of the scene's frames, in which its edits are written."""
        return Timing(self.fps * self.stretch, self.start)

    def folder(self, as_held: bool = False) -> Folder:
        """Its copies go first. `as_held`, it finds nothing new, so the movement cannot change."""
        folder = Folder.of(self.path, self.allowed, self.texts, self.pictures)
        return replace(folder, is_sealed=as_held and self.texts is not None)

    def holding(self, folder: Folder) -> "Recipe":
        """With the copies that the folder now has."""
        return replace(self, texts=dict(folder.texts), pictures=dict(folder.pictures))

    def moved_to(self, path: Path) -> "Recipe":
        """With that as its file. A `figure` that the user chose from elsewhere is still found."""
        chosen = self.options.get("figure", "")
        moved = replace(self, path=str(path))
        if is_inside(chosen) or chosen.startswith(ELSEWHERE) or not self.has_file:
            return moved
        return moved.with_figure_in(moved.folder().name_of(self.folder().path_of(chosen).parent))

    def with_figure_in(self, folder: str) -> "Recipe":
        """With that name for the folder of a `figure` that the user chose from elsewhere."""
        chosen = self.options.get("figure", "")
        if is_inside(chosen):
            return self
        earlier = f"{posixpath.dirname(chosen)}/"

        def renamed(name: str) -> str:
            own = name.removeprefix(earlier)
            return name if own == name else posixpath.normpath(f"{folder}/{own}")

        return replace(
            self,
            options=self.options | {"figure": renamed(chosen)},
            cast=tuple(each._replace(figure=renamed(each.figure)) for each in self.cast),
            texts={renamed(name): text for name, text in (self.texts or {}).items()},
            pictures={renamed(name): digest for name, digest in self.pictures.items()},
        )

    def settings(self, dancers: Iterable[Rest], folder: Folder | None = None) -> Settings:
        folder, options = folder or self.folder(), dict(self.options)
        if Path(options.get("figure", "")).suffix:
            options["figure"] = folder.path_of(options["figure"])
        return Settings(
            fps=self.fps,
            dancers=tuple(map(Cast.of, dancers)),
            folder=folder,
            billed=self.cast,
            stand_ins=self.stand_ins,
            is_figure_saved=True,
            **options,
        )

    def timed(self, motion: Motion) -> Motion:
        motion = motion.retimed(self.start, self.stretch)
        return motion.as_written() if self.written_keys else motion

    def perform(
        self, dancers: list[Rest], folder: Folder | None = None, earlier: Motion | None = None
    ) -> Motion:
        """As it was last performed, unless a `folder` is given. Only a score has `dancers`.

        Whatever is as it was in an `earlier` performance is not danced again.
        """
        settings = self.settings(dancers, folder or self.folder(as_held=True))
        settings = replace(settings, rehearsal=earlier and earlier.rehearsal)
        return self.timed(format_of(Path(self.path)).perform(self.text, self.path, settings))
