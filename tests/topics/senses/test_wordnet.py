import gzip
import zipfile
from concurrent.futures import ThreadPoolExecutor

import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nlpdemo import api, settings
from nlpdemo.data import wordnets
from nlpdemo.errors import InputError, ModelError
from nlpdemo.text.blocklist import MASK, is_unfit
from nlpdemo.topics.senses import wordnet
from nlpdemo.topics.senses.similarity import shortest_route

NOUNS = "dog cat car bank coffee mug tree Paris idea doctor water apple".split()


def ids(word):
    return [sense.id for sense in api.senses(word).senses]


def test_a_sense_has_wordnets_key_definition_and_hypernyms():
    dog = api.senses("dog").senses[0]
    assert (dog.id, dog.keys[0], dog.pos, dog.rank) == ("dog.n.01", "dog%1:05:00::", "noun", 1)
    assert dog.definition.startswith("a member of the genus Canis")
    assert dog.hypernyms[:2] == ("domestic_animal.n.01", "animal.n.01")
    assert dog.hypernyms[-1] == "entity.n.01"


@pytest.mark.parametrize("word", ["bank", "saw", "geese", "better", "Running", "ice cream"])
def test_the_senses_are_nltks_in_its_order(word):
    theirs = wordnet.english().synsets(word.replace(" ", "_"))
    assert ids(word) == list(dict.fromkeys(synset.name() for synset in theirs))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [(" Bank ", "bank"), ("ﬁsh", "fish"), ("took place", "take place"), ("電腦", "电脑")],
)
def test_a_word_is_found_however_it_is_typed(typed, plain):
    assert ids(typed) == ids(plain)


@pytest.mark.parametrize(
    ("chinese", "synset"),
    [("老虎", "tiger.n.02"), ("买", "buy.v.01"), ("高", "tall.a.01"), ("漂亮的", "beautiful.a.01")],
)
def test_the_two_wordnets_are_joined_both_ways_whoever_built_the_files(chinese, synset):
    """Debian's offsets of this verb and of "tall" are not Princeton's."""
    assert synset in ids(chinese)
    english = next(x for x in api.senses(synset.split(".")[0]).senses if x.id == synset)
    assert chinese.removesuffix("的") in english.lemmas


def test_chinese_words_come_in_the_visitors_characters():
    assert "筆記本電腦" in [x for sense in api.senses("筆記本").senses for x in sense.lemmas]


def test_an_antonym_is_that_of_the_word_and_not_of_its_synonyms():
    same = [next(x for x in api.senses(y).senses if x.id == "large.a.01") for y in ("big", "large")]
    assert [sense.antonyms[0] for sense in same] == ["little", "small"]


@pytest.mark.parametrize("word", ["xyzzy", "the", "😀", "猫猫猫", "...", "-", "_"])
def test_a_word_that_it_lacks_is_named(word):
    with pytest.raises(InputError, match=f"has no “{word}”"):
        api.senses(word)


def test_what_is_unfit_for_a_classroom_keeps_its_place_and_is_masked(monkeypatch):
    shown = api.senses("screw").senses
    assert MASK in [sense.definition for sense in shown]
    assert not any(is_unfit(x) for sense in shown for x in (sense.gloss, *sense.lemmas))
    monkeypatch.setenv("NLPDEMO_BLOCKLIST", "0")
    whole = api.senses("screw").senses
    assert len(whole) == len(shown) and MASK not in [sense.definition for sense in whole]


@pytest.mark.parametrize(("word", "slur"), [("queer", "poof"), ("nip", "Jap"), ("fairy", "nance")])
def test_wordnets_own_marks_of_an_insult_are_heeded(word, slur):
    assert slur not in [x for sense in api.senses(word).senses for x in sense.lemmas]


@pytest.mark.parametrize("word", ["male", "female", "gender", "boy"])
def test_a_definition_may_speak_of_the_sexes(word):
    assert MASK not in [sense.definition for sense in api.senses(word).senses[:2]]


def test_was_is_no_plural():
    assert ids("was")[0] == "be.v.01"


@given(st.sampled_from(NOUNS), st.sampled_from(NOUNS))
def test_path_similarity_is_nltks_best_over_the_senses(first, second):
    ours, theirs = (wordnet.english().synsets(word) for word in (first, second))
    best = max(a.path_similarity(b, simulate_root=False) or 0 for a in ours for b in theirs)
    assert shortest_route(first, second).similarity == pytest.approx(best)


def test_adjectives_have_no_way_between_them():
    assert shortest_route("beautiful", "ugly") is None


def test_many_threads_read_what_one_does():
    words = "set run line point head break play cut light draw hold pass".split()
    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(api.senses, words))
    assert together == list(map(api.senses, words))


@pytest.fixture
def bare(monkeypatch, tmp_path):
    """A computer with no wordnet. Gives the folder of NLTK's data."""
    monkeypatch.setattr(wordnets, "SYSTEM", tmp_path / "none")
    monkeypatch.setattr(wordnets, "_downloads", {})
    monkeypatch.setattr(nltk.data, "path", [str(tmp_path)])
    monkeypatch.setattr(settings, "offline", lambda: False)
    return tmp_path


def test_a_missing_wordnet_is_downloaded_once_and_read_from_its_zip(bare, monkeypatch):
    def download(package, download_dir, quiet):
        (bare / "corpora").mkdir()
        with zipfile.ZipFile(f"{download_dir}/corpora/{package}.zip", "w") as packed:
            packed.writestr(
                f"{package}/cow/wn-data-cmn.tab", "# about\n00001740-n\tcmn:lemma\t物\n"
            )

    monkeypatch.setattr(nltk, "download", download)
    for _ in range(2):
        assert wordnets.chinese_lemmas(wordnets.locate(wordnets.CHINESE)) == [("00001740-n", "物")]


def test_without_the_chinese_one_english_works_and_chinese_names_the_command(request, monkeypatch):
    wordnet.english()
    request.getfixturevalue("bare")
    tries = []
    monkeypatch.setattr(nltk, "download", lambda package, **_: tries.append(package))
    monkeypatch.setattr(wordnet, "_chinese", [])
    assert api.senses("tiger").senses[1].lemmas == api.senses("tiger").senses[1].english
    wordnets._downloads[wordnets.CHINESE].join()
    assert tries == ["omw-1.4"]
    with pytest.raises(ModelError, match=r"python -m nltk\.downloader omw-1\.4"):
        api.senses("老虎")


def test_a_gzipped_copy_in_the_data_folder_goes_first(monkeypatch, tmp_path):
    (folder := tmp_path / wordnets.CHINESE.name).mkdir()
    rows = "synset\tsynset_debian\tlemma\n02207206-v\t02207224-v\t买\n"
    (folder / "lemmas.tsv.gz").write_bytes(gzip.compress(rows.encode()))
    monkeypatch.setenv("NLPDEMO_DATA_DIR", str(tmp_path))
    assert wordnets.chinese_lemmas(wordnets.locate(wordnets.CHINESE)) == [("02207206-v", "买")]
