"""Movement as arrays, and what is worked out from them."""
