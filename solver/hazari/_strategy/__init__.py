"""What a group is worth, who plays how, and the answers built on that."""
