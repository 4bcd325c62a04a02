"""Readers, performers and writers of written movement."""
