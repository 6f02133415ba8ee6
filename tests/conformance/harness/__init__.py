"""Holds Skiff against real Paddle. Only `in_paddle` imports Paddle; the rest needs just NumPy."""
