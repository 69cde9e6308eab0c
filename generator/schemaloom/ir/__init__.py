"""The language-neutral model of a snapshot."""
