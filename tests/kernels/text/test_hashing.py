from itertools import product

import numpy as np

from hazari._kernels.text.hashing import BLANK, keys_of_rows, keys_of_texts


def test_texts_have_the_same_key_only_if_they_are_the_same():
    texts = [bytes(each) for size in range(11) for each in product(b"\0a\xff", repeat=size)] * 2
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    keys = keys_of_texts(np.frombuffer(b"".join(texts), np.uint8), offsets).tolist()
    assert len({*zip(texts, keys, strict=True)}) == len({*keys}) == len(texts) // 2
    assert keys[0] == BLANK


def test_rows_have_different_keys_and_none_is_blank():
    keys = keys_of_rows(*np.array([*product(range(-1, 40), repeat=3)]).T)
    assert len({*keys.tolist()} - {BLANK}) == 41**3
