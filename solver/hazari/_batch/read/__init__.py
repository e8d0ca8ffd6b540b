"""From a user's file to chunks of hands: a module for each format, and finding the columns."""
