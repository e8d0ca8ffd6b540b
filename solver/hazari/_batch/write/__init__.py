"""From analysed hands to result files and the report, and random deals to files."""
