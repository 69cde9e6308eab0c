"""Snapshots from what a team has today. Each source gives Incoming ones; `store` takes them in."""
