"""The words that a source may use of a face."""

from .presets import preset_paths
from .pronunciation import pronounced

GAZES = ("ahead", "left", "right", "up", "down")  # The directions in which the eyes can be sent.


def expression_names() -> list[str]:
    """Returns the names of the bundled expressions and the user's own, in lower case."""
    return list(preset_paths("expressions"))


def unknown_words(sentence: str) -> list[str]:
    """Returns the words whose pronunciation has to be guessed, each once and in their order."""
    return list(dict.fromkeys(word.text for word in pronounced(sentence) if word.is_guess))
