"""What each action does in one frame: a function of the scene, the step and its operands."""

from collections.abc import Callable

from . import appearance, goals, posing, sizing, values

ACTIONS: dict[str, Callable[..., None]] = {
    action.__name__.rstrip("_"): action
    for module in (appearance, goals, posing, sizing, values)
    for action in module.ACTIONS
}
