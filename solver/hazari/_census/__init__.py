"""Solving every hand there is, and what that found."""
