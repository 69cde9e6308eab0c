"""Each stage of the pipeline as text. `pytest tests/snapshots --snapshot-update` renews them.

A snapshot shows that something changed, not that it is right: read the diff before you commit it.
"""
