"""What a run may do, show and spend."""
