"""Checking an interrupted run against its rows and its input, before it goes on."""
