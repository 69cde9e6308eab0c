"""What every layer uses: findings, the stated limits, escaping for Markdown, and parallel work."""
