"""The styles that a Benesh score can name in its `style` line."""

from ...choreography import styles

STYLES = {
    "ballet": styles.STYLES["ballet"],
    "neutral": styles.STYLES["neutral"],
}


def for_signs(name: str) -> styles.Style:
    """Returns the named style as it applies to an arm that has signs.

    Outside ballet, an arm with a hand sign and no elbow sign is quite straight.
    """
    style = STYLES[name]
    if name == "ballet":
        return style
    return style._replace(rounding=(0.0, 0.0))
