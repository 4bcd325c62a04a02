"""The words that a source may use of a face."""

GAZES = ("ahead", "left", "right", "up", "down")


def expression_names() -> list[str]:
    return ["joy", "sadness", "anger", "fear", "surprise", "disgust"]


def unknown_words(sentence: str) -> list[str]:
    """Those whose sound has to be guessed."""
    return []
