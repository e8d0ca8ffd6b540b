"""The library's answers: solve, review, play, solve_many and the arena."""
