"""What `repr` and `print` give: ASCII, with arrangements that `review` reads back."""

from textwrap import fill

from hazari._display import words
from hazari._game.grading import grade
from hazari._records import Arrangement, ReviewData, SolutionData


def solution_line(solution: SolutionData) -> str:
    return _plain(f"<Solution {_with_odds(solution.best)}>")


def review_line(review: ReviewData) -> str:
    if review.yours is None or review.loss is None:
        return f"<Review illegal: {review.reason}>"
    word = grade(review.loss, review.objective, review.loss_margin)
    lost = words.gap(review.loss, review.loss_margin, review.objective)
    return _plain(f"<Review {_groups(review.yours)}: {word}, loses {lost}>")


def solution_text(solution: SolutionData) -> str:
    sentences = " ".join(
        words.against_par(solution) + words.why(solution) + words.close_call(solution)
    )
    lines = [words.headline(solution), f"  {_groups(solution.best)}", fill(_plain(sentences), 80)]
    return _plain("\n".join(filter(None, lines)))


def review_text(review: ReviewData) -> str:
    shown = {"Yours": review.yours, "Other": review.against, "Best": review.best}
    rows = [
        f"  {name:<5}  {_with_odds(arrangement)}"
        for name, arrangement in shown.items()
        if arrangement
    ]
    return _plain("\n".join([words.verdict(review), *words.comparison(review), *rows]))


def _groups(arrangement: Arrangement) -> str:
    return " | ".join(" ".join(group.cards) for group in arrangement.groups)


def _with_odds(arrangement: Arrangement) -> str:
    return f"{_groups(arrangement)}: {words.expectation(arrangement)}"


def _plain(text: str) -> str:
    return text.replace("±", "+-")
