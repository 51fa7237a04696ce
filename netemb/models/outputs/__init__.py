"""What a fitted model gives."""
