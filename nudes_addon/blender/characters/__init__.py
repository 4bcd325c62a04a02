"""The user's own characters, and retargeting a movement to them."""
