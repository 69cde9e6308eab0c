"""What the generated modules share. It imports nothing, so converters load fast."""
