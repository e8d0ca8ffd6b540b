"""The Hazari solver."""
