"""Ways to cut one text: characters, words by rule or by a network, WordPiece and byte-level BPE."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import regex
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers

from nlpdemo import limits
from nlpdemo.errors import InputError, ModelError
from nlpdemo.models import store
from nlpdemo.text.byte_alphabet import piece_bytes, spell
from nlpdemo.text.language import check_language, is_chinese
from nlpdemo.text.normalisation import normalise
from nlpdemo.text.patterns import HAN
from nlpdemo.text.segmentation import MODES, split_words
from nlpdemo.text.spans import Span, characters
from nlpdemo.topics.tokenization.segmenter import segment

TOKENIZERS = ("char", "word", "wordpiece", "bpe", "chat", "neural")
_ALPHABET = pre_tokenizers.ByteLevel.alphabet()


@dataclass(frozen=True)
class Token(Span):
    """Where several tokens spell one character, each of them has that character as its text."""

    piece: str  # how the vocabulary spells it: "##ing", "[UNK]", or hex for part of a character
    id: int | None = None  # only a fixed vocabulary has ids
    unknown: bool = False
    partial: bool = False  # bytes that are not whole characters


@dataclass(frozen=True)
class Tokenization:
    tokens: list[Token]
    vocabulary: str | None = None  # the model that the ids belong to
    cased: bool = False  # a WordPiece vocabulary with capitals; for others, text is lower-cased


def by_character(text: str) -> Tokenization:
    return Tokenization([_as_token(span) for span in characters(text)])


def by_word(
    text: str, mode: str = "precise", hmm: bool = True, dictionary: Sequence[str] = ()
) -> Tokenization:
    """Each word's piece is its normalised spelling. The other three cut the text as it is given."""
    limits.check_choice("mode", mode, MODES)
    clean = normalise(text)
    words = split_words(clean.text, mode, hmm, check_dictionary(dictionary))
    return Tokenization([clean.restore(_as_token(word)) for word in words])


def by_segmenter(text: str, model: store.Source = "neural") -> Tokenization:
    """As in `by_word`, a word's piece is its normalised spelling."""
    return Tokenization([Token(x.text, x.start, x.end, x.spelling) for x in segment(text, model)])


def check_dictionary(dictionary: Sequence[str]) -> list[str]:
    dictionary = limits.check_strings("dictionary", dictionary)
    limits.check_count(len(dictionary), limits.DICTIONARY_WORDS, "too_many_words")
    for word in dictionary:
        limits.check_text(word, limits.WORD_CHARACTERS)
        if not (HAN.search(word) and regex.fullmatch(r"[\p{Han}A-Za-z0-9]+", normalise(word).text)):
            raise InputError("bad_dictionary_word", word=word)
    return dictionary


def by_wordpiece(text: str, language: str | None = None) -> Tokenization:
    """Each BERT has its own vocabulary. A third language gets the English one's."""
    chinese = language == "zh" if check_language(language) else is_chinese(text)
    entry = store.configured("wordpiece-zh" if chinese else "wordpiece-en")
    tokenizer = store.load(entry, load_wordpiece)
    encoding = tokenizer.encode(text)
    rows = zip(encoding.offsets, encoding.tokens, encoding.ids, strict=True)
    tokens = [Token(text[a:b], a, b, piece, id, piece == "[UNK]") for (a, b), piece, id in rows]
    return Tokenization(tokens, entry.name, cased=not tokenizer.normalizer.lowercase)


def by_bpe(text: str, key: str = "bpe-en") -> Tokenization:
    """GPT-2's vocabulary, or with the key "bpe-chat" that of the instruction-tuned model."""
    entry = store.configured(key)
    encoding = store.load(entry, load_bpe).encode(text)
    tokens = []
    for (a, b), letters, id in zip(encoding.offsets, encoding.tokens, encoding.ids, strict=True):
        piece, whole = spell(piece_bytes(letters))
        tokens.append(Token(text[a:b], a, b, piece, id, partial=not whole))
    return Tokenization(tokens, entry.name)


def lost_bytes(text: str, key: str) -> int:
    """A vocabulary may lack some of the 256 bytes, and its tokenizer then drops them."""
    tokenizer = store.load(store.configured(key), load_bpe)
    known = b"".join(piece_bytes(x) for x in _ALPHABET if tokenizer.token_to_id(x) is not None)
    return len(text.encode().translate(None, known))


def group_bytes(tokens: Sequence[Token]) -> list[list[Token]]:
    """Put together the byte tokens that share a character. Any other token stands alone."""
    groups: list[list[Token]] = []
    for token in tokens:
        if groups and token.partial and token.start < groups[-1][-1].end:
            groups[-1].append(token)
        else:
            groups.append([token])
    return groups


def load_wordpiece(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer(models.WordPiece.from_file(str(folder / "vocab.txt"), unk_token="[UNK]"))
    if None in map(tokenizer.token_to_id, ("[UNK]", "##s")):
        raise ModelError("not_a_vocabulary", kind="WordPiece")
    tokenizer.normalizer = normalizers.BertNormalizer(lowercase=tokenizer.token_to_id("A") is None)
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    return tokenizer


def load_bpe(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    if not isinstance(tokenizer.decoder, decoders.ByteLevel):
        raise ModelError("not_a_vocabulary", kind="byte-level BPE")
    tokenizer.post_processor = None  # it may add tokens that are not in the text, or trim spaces
    tokenizer.encode_special_tokens = True  # a typed "<|endoftext|>" is text like any other
    return tokenizer


def _as_token(span: Span) -> Token:
    return Token(span.text, span.start, span.end, span.text)
