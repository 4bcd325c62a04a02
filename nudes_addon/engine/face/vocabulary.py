"""The words that a source may use of a face."""

from .presets import preset_paths
from .pronunciation import pronounced

GAZES = ("ahead", "left", "right", "up", "down")


def expression_names() -> list[str]:
    return list(preset_paths("expressions"))


def unknown_words(sentence: str) -> list[str]:
    """Those whose sound has to be guessed."""
    return list(dict.fromkeys(word.text for word in pronounced(sentence) if word.is_guess))
