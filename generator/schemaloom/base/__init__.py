"""What every layer uses: findings, the stated limits, and escaping for Markdown."""
