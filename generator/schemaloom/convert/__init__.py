"""Converters between versions: compare, decide by rules, plan."""
