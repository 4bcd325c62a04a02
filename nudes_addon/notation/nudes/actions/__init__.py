"""What each action does in one frame: a function of the scene, the step and its operands."""

from collections.abc import Callable

from . import appearance, goals, joints, sizes, values

ACTIONS: dict[str, Callable[..., None]] = {
    action.__name__.rstrip("_"): action
    for module in (appearance, goals, joints, sizes, values)
    for action in module.ACTIONS
}
