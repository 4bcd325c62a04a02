"""What fingers do: taking shapes, closing on things, and the arm that brings them."""
