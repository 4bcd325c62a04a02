"""Changes a `.ben` text, and leaves the rest of it as it was typed. Begin at `editor`."""
