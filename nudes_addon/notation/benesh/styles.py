"""The styles that a Benesh score can have."""

from ...choreography import styles

STYLES = {
    "ballet": styles.STYLES["ballet"],
    "neutral": styles.STYLES["neutral"],
}


def for_signs(name: str) -> styles.Style:
    """As it is for an arm that is written. Outside ballet, one with no elbow sign is straight."""
    return STYLES[name] if name == "ballet" else STYLES[name]._replace(rounding=(0.0, 0.0))
