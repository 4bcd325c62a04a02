"""How people's trunks and heads answer their limbs, as a small model fitted to recordings."""
