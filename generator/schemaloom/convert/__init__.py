"""From two versions and their rules to one plan, for all languages. `diff.py` runs the passes."""
