"""What a run leaves on disk, and loading it back."""
