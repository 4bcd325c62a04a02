"""From recorded movement to a figure's, and to what a notator would see in it."""
