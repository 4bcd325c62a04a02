"""Where a score comes from, so that an edited text, or a trial of some lines, reads as it does."""

from dataclasses import dataclass
from pathlib import Path

from ...text.folder import Folder
from ..model import VERSION, Frame, Score
from ..read.reader import read_score


@dataclass(frozen=True)
class Origin:
    source: str  # the name that messages give
    folder: Folder | None = None  # which holds its own positions; by default, the source's

    def read(self, text: str) -> Score:
        return read_score(text, self.source, self.folder)

    def last_frame(self, *lines: str) -> Frame:
        """Reads a score of these lines, which go on from its first `frame` line."""
        return self.read("\n".join([f"benesh {VERSION}", "frame", *lines])).frames[-1]


# Frames on their way between scores know only the built-in positions.
CLIPBOARD = Origin("the copied frame", Folder(Path(), is_sealed=True))
