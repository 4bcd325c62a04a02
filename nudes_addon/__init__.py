"""NUDES Movement Notation. Scripts use `nudes_addon.api`; Blender calls these two."""


def register() -> None:
    from . import ui

    ui.register()


def unregister() -> None:
    from . import ui

    ui.unregister()
