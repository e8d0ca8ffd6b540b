"""What an arrangement's loss is called."""

from hazari._game.objectives import OBJECTIVES

GRADES = ("best", "close", "mistake", "blunder")
_MISTAKE, _BLUNDER = 5, 30  # the least loss that earns each, in hundredths of par


def thresholds(objective: str) -> dict[str, float]:
    """The least loss that is a mistake, and a blunder, in the objective's unit."""
    par = OBJECTIVES[objective].par
    return {"mistake": _MISTAKE * par / 100, "blunder": _BLUNDER * par / 100}


def grade(loss: float, objective: str, margin: float | None = None) -> str:
    return GRADES[grade_number(loss, OBJECTIVES[objective].par, margin or 0)]


def grade_number(loss: float, par: int, margin: float) -> int:
    """A place in GRADES. A loss within its own margin is only close."""
    if loss <= margin:
        return int(loss > 0)
    if loss < _MISTAKE * par / 100:
        return 1
    return 2 if loss < _BLUNDER * par / 100 else 3
