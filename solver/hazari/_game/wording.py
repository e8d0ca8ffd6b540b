"""Figures and cards in words, the same in the terminal and in reports."""

from hazari._game.objectives import OBJECTIVES

SUIT_SIGNS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
UNSAMPLED_ODDS = {"cards": ("the card odds", 0.01, 1), "table": ("the plain table", 0.09, 7)}


def face(card: str, signs: bool = True) -> str:
    """A card as players write it: 10♥."""
    return card[0].replace("T", "10") + (SUIT_SIGNS[card[1]] if signs else card[1])


def is_red(card: str) -> bool:
    return card[1] in "DH"


def listed(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def figure(value: float, margin: float | None, decimals: int, sign: str = "") -> str:
    text = f"{value:{sign}.{decimals}f}"
    if margin is None:
        return text
    # A margin that exists never prints as zero.
    shown = max(margin, 10**-decimals) if margin > 0 else margin
    return f"{text} ±{shown:.{decimals}f}"


def amount(value: float, margin: float | None, unit: str) -> str:
    """A number of tricks or points as text, without its unit."""
    return figure(value, margin, OBJECTIVES[unit].decimals)


def lost(loss: float, margin: float | None, unit: str) -> str:
    return f"{amount(loss, margin, unit)} {unit} lost"


def chance(odds: float, margin: float | None = None, certain: bool = False) -> str:
    """A chance as a percentage. Only what is certain reads 100%."""
    if certain:
        return "100%"
    if odds >= 0.9995:
        text = ">99.9%"
    elif odds < 0.0005:
        text = "<0.1%"
    else:
        text = f"{odds:.1%}"
    return (
        text
        if margin is None or margin < 0.0005
        else f"{text} ±{100 * margin:.{1 if margin < 0.1 else 0}f}"
    )


def share(part: int, whole: int) -> str:
    return chance(part / whole, certain=part == whole) if part else "0%"


def counted(count: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("ch") else "s")
    return f"{count:,} {noun if count == 1 else plural}"


def unsampled_odds(odds: str) -> str:
    """What they are, and their typical error, which bench/accuracy.py measures."""
    name, tricks, points = UNSAMPLED_ODDS[odds]
    return f"{name}, typically off by {tricks} tricks and {counted(points, 'point')}"
