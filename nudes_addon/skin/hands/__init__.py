"""The skin of a hand that has fingers."""
