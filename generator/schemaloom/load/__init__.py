"""Reading a project: files, settings and snapshots."""
