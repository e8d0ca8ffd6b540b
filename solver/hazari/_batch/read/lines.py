"""What a line or a cell of a file is: a comment, or cards that can be read."""

from hazari._errors import HazariError
from hazari._game.card_text import count_cards
from hazari._game.deals import hands_in
from hazari._game.loose import NEARLY_A_HAND
from hazari._game.parse import holding_in


def is_comment(text: str) -> bool:
    """A line that starts with # but holds a hand is a row, or it would vanish unnoticed."""
    return text.lstrip().startswith("#") and count_cards(text) < NEARLY_A_HAND


def is_readable(text: str) -> bool:
    try:
        return all(holding_in(hand) for hand in hands_in(text))
    except HazariError:
        return False
