"""Copies of one binding inside SDKs: making them, and checking them with or without the source."""
