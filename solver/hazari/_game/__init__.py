"""The game in plain Python: cards, rules, objectives, typed hands and options. No numpy."""
