"""Ways of splitting a hand. docs/method.md has the proofs."""
