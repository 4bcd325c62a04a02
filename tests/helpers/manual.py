"""The manual's pages, and the samples in them."""

import re
import textwrap
from typing import NamedTuple

from helpers.support import ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), ROOT / "presets/README.md"]
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.M | re.S)
SHORT_SCORE = "benesh 1\ntempo 400\nframe\n  position first\nframe\n  position arms-second\n"


class Sample(NamedTuple):
    language: str
    text: str

    def commands(self):
        return [re.sub(r"\s+# .*", "", line) for line in self.text.splitlines()]


def samples_in(page):
    found = FENCE.findall(page.read_text("utf-8"))
    return [Sample(language, textwrap.dedent(text)) for language, text in found]
