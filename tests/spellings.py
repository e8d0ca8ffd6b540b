"""Ways of writing a hand, each a function of its ids and a random generator."""

import unicodedata

VALUES = [
    line.split()
    for line in (
        "2 3 4 5 6 7 8 9 T J Q K A",
        "2 3 4 5 6 7 8 9 10 j q k a",
        "২ ৩ ৪ ৫ ৬ ৭ ৮ ৯ ১০ J Q K A",
        "Two Three Four Five Six Seven Eight Nine Ten Jack Queen King Ace",
        "2 3 4 5 6 7 8 9 10 jack queen king ace",
        "দুরি তিরি চৌকা পাঞ্জা ছক্কা সাত্তা আট্টি নহলা দহলা গোলাম বিবি সাহেব টেক্কা",
        "২ ৩ ৪ ৫ ৬ ৭ ৮ ৯ ১০ গোলাম রানী রাজা টেক্কা",
    )
]
SUITS = [
    line.split()
    for line in (
        "C D H S",
        "c d h s",
        "♣ ♦ ♥ ♠",
        "♣\ufe0f ♦\ufe0f ❤\ufe0f ♠\ufe0f",
        "clubs diamonds hearts spades",
        "CLUB DIAMOND HEART SPADE",
        "চি\u09dcিতন রুইতন হরতন ইস্কাপন",
        unicodedata.normalize("NFD", "চি\u09dcিতনের রুইতনের হরতনের ইস্কাপনের"),
    )
]


def card_by_card(hand, rng):
    values, suits = rng.choice(VALUES[:3]), rng.choice(SUITS[:4])
    inside, between = rng.choice(["", " ", "-"]), rng.choice([" ", ", ", "-", " – ", "; "])
    order = rng.choice([1, -1])
    return between.join(inside.join([values[card // 4], suits[card % 4]][::order]) for card in hand)


def in_words(hand, rng):
    values, suits = rng.choice(VALUES), rng.choice(SUITS[4:])
    form = rng.choice(["{0} of {1}", "the {0} of {1}", "{0}_of_{1}", "{0} {1}", "{1} {0}"])
    cards = [form.format(values[card // 4], suits[card % 4]) for card in hand]
    return rng.choice([", ", " ", " and "]).join(cards)


def _holdings(hand, values, gap):
    return [gap.join(values[card // 4] for card in hand if card % 4 == suit) for suit in range(4)]


def _by_suits(hand, rng, forms, values, suits, gap):
    holdings, form, void = _holdings(hand, values, gap), rng.choice(forms), rng.choice(["", "-"])
    order = [suit for suit in rng.sample(range(4), 4) if holdings[suit] or void]
    parts = (form.format(suits[suit], holdings[suit] or void) for suit in order)
    return rng.choice([" ", "  ", ", "]).join(parts)


def by_suits(hand, rng):
    forms = ["{0} {1}", "{0}: {1}", "{1} {0}"]
    return _by_suits(hand, rng, forms, rng.choice(VALUES), rng.choice(SUITS), rng.choice(" -,"))


def by_suits_run_together(hand, rng):
    forms = ["{0}{1}", "{0}:{1}", "{1}{0}", "{0} {1}"]
    return _by_suits(hand, rng, forms, rng.choice(VALUES[:3]), rng.choice(SUITS[:4]), "")


def as_in_bridge(hand, rng):
    holdings = _holdings(hand, rng.choice(VALUES[:3]), "")[::-1]
    return rng.choice(". ").join(holding or "-" for holding in holdings)


WAYS = [card_by_card, in_words, by_suits, by_suits_run_together, as_in_bridge]
