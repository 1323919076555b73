"""jieba, loaded once and shared. A caller's own words never reach another caller."""

import threading
import warnings
from collections import ChainMap
from collections.abc import Sequence
from functools import cache
from typing import Any

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # jieba's own invalid escapes and pkg_resources import
    import jieba

_loading = threading.Lock()


def segmenter(own_words: Sequence[str] = ()) -> Any:
    """jieba with a caller's own words laid over the shared dictionary, which never changes."""
    with _loading:
        shared = _shared_segmenter()
    if not own_words:
        return shared
    own = jieba.Tokenizer()
    own.FREQ, own.total, own.initialized = ChainMap({}, shared.FREQ), shared.total, True
    for word in own_words:
        own.add_word(word, own.suggest_freq(word))
    return own


@cache
def tagger() -> Any:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        from jieba import posseg  # it takes a second, and only one tab needs it

    return posseg.POSTokenizer(segmenter())


@cache
def _shared_segmenter() -> Any:
    """Not by `initialize`, which trusts a cache file that any user of the machine can write."""
    shared = jieba.Tokenizer()
    shared.FREQ, shared.total = shared.gen_pfdict(shared.get_dict_file())
    shared.initialized = True
    return shared
