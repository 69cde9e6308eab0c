"""A project: its protocols and settings, put together for the targets."""
