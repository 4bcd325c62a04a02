"""The sidebar's commands, each performed in the layer in which it will show."""
