"""Keys in the schemas that corrections and discriminators add, which later passes read."""

ALTERNATIVES = "x-schemaloom-alternatives"
"""On a union whose branches are types, however little they add to what is around them."""
FALLBACK = "x-schemaloom-fallback"
"""On the branch that takes every other tag."""
LABEL = "x-schemaloom-label"
"""What a branch is called."""
