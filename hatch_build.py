"""Puts the page's player in the wheel. Without Node.js, the package is built without it."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PlayerHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        bundle = runpy.run_path(str(Path(self.root, "nudes_addon/page/bundle.py")))
        try:
            if not bundle["is_built"]():
                bundle["build"]()
        except bundle["BundleError"] as error:
            self.app.display_warning(f"{error}; `nudes build-player` adds it later")
