"""The `.lbn` files of LED, Don Herbison-Evans' editor. Each is a drawing."""
