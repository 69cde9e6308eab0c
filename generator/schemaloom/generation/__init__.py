"""The work of `generate` and `check`: what is on disk against what is wanted."""
