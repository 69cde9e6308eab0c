"""Each stage of the pipeline, as text to read. `pytest tests/snapshots --snapshot-update` renews it.

A snapshot shows that something changed, not that it is right: read the diff before you commit it.
"""
