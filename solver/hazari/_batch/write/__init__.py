"""The result rows and the report, as files."""
