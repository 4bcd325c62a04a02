"""The skin of the trunk and the limbs: solids, or one smooth surface with its weights."""
