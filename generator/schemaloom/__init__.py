"""Bindings and version converters from JSON Schema snapshots."""

__version__ = "0.2.0"
