"""Bindings and version converters from JSON Schema snapshots."""

__version__ = "0.1.0"
