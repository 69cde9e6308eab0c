"""One protocol: its snapshots, the steps between them, and its bindings."""
