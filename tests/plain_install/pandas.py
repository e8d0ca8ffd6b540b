"""Hides pandas, which a plain install lacks and which pyarrow takes 0.3 s to import if it can."""

raise ModuleNotFoundError("No module named 'pandas'", name="pandas")
