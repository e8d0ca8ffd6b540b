"""A deal of named players, for testing that a reader gives each their own hand and groups."""

NAMES = ["Rina", "Omar", "Mita", "Babu"]
GROUPS = [  # Rina takes all 360 points from any seat. The solver would arrange them otherwise.
    "AC 3C 2C | TH 9H 8S | 7S 6H 5D | QD QC 6C 3H",
    "8D 7D 6D | AS JS 5S | KC JC 4C | 2S 2H AD 4H",
    "TS 9S 8H | KH QH 7H | KD TD 3D | QS 7C 5H 2D",
    "TC 9C 8C | 6S 5C 4D | KS 4S 3S | JH JD AH 9D",
]
HANDS = [sorted(groups.replace("|", "").split()) for groups in GROUPS]
LISTS = [[group.split() for group in groups.split("|")] for groups in GROUPS]


def keyed(keys, values):
    return dict(zip(keys, values, strict=True))


def assert_as_written(found):
    own = {
        name: sorted(hand.split())
        for name, hand in zip(found["player"], found["hand"], strict=True)
    }
    assert own == keyed(NAMES, HANDS)
    assert found["points"][found["player"].index("Rina")] == 360
    assert None not in found["loss"]
