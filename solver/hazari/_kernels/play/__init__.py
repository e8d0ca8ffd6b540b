"""Dealing, refereeing, and counting what happens in play."""
