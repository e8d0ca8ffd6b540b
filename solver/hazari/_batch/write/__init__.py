"""Stage 5, write: solved hands become rows in a file, totals, players' accounts and a report."""
