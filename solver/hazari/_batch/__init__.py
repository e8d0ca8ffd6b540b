"""Many hands from files, in five stages: source, layout, hands, solve and write."""
