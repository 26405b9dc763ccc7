"""Sweeps, the leaderboard, and training on a user's own data."""
