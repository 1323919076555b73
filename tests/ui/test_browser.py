import re
import threading
import time

from playwright.sync_api import expect

from nlpdemo import api
from nlpdemo.models import download, store
from nlpdemo.runtime import progress
from nlpdemo.runtime.memory import LruCache
from nlpdemo.topics.generation import decoding
from nlpdemo.ui.shell import TABS


def test_nothing_scrolls_sideways_on_a_phone(visit):
    visitor = visit(width=390)
    for tab in TABS:
        visitor.open(tab)
        edges = "cards => cards.map(card => card.getBoundingClientRect().right)"
        assert max(visitor.page.locator(".card").evaluate_all(edges)) <= 390, tab
        assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390, tab
        hidden = "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth + 1).length"
        assert visitor.page.locator(".scroll, .chips").evaluate_all(hidden) == 0, tab


def test_the_inputs_of_the_networks_show_whole_on_a_phone(visit):
    visitor = visit("networks", width=390)
    assert visitor.box("positive").evaluate("box => box.scrollWidth <= box.clientWidth")
    visitor.click("Inside an LSTM")
    assert visitor.box("text").evaluate("box => box.scrollHeight <= box.clientHeight")


def test_the_language_follows_the_browser_then_the_switch(visit):
    visitor = visit(locale="zh-CN")
    expect(visitor["chips"]).to_contain_text("个词元")
    visitor.run(text=" ")
    expect(visitor["notice"]).to_have_text("请先输入文字。")
    expect(visitor["chips"]).to_be_hidden()
    visitor.switch_to("English")
    expect(visitor["notice"]).to_have_text("Type some text first.")
    expect(visitor["run"]).to_have_text("Tokenize")
    expect(visitor.box("text")).to_have_value(" ")


def test_tokens_and_a_dictionary_that_stays_with_its_visitor(visit):
    first, second = visit(), visit()
    first.unfold()
    first.run(text="我在学词向量模型", dictionary="词向量")
    words = "[data-tokenizer=word] .chip"
    expect(first.page.locator(words)).to_have_text(["我", "在", "学", "词向量", "模型"])
    second.run(text="我在学词向量模型")
    expect(second.page.locator(words)).to_have_text(["我", "在", "学词", "向量", "模型"])
    second.run(text="猫")
    expect(second.page.locator(".spelt")).to_have_text(["猫E71638C234AB104"])


def test_tfidf_cell_formula_and_search(visit):
    visitor = visit("tfidf")
    working = visitor["map"].locator(".working-out")
    expect(working).to_contain_text("2 / 4.2574 = 0.4698")
    visitor["map"].locator("""[data-pick='{"document": 2, "term": "deep"}']""").click()
    expect(working).to_contain_text("ln((3 + 1) / (1 + 1)) + 1 = 1.6931")
    visitor.unfold()
    visitor.click("Textbook: ln(N/df)")
    expect(working).to_contain_text("ln(3 / 1) = 1.0986")
    visitor.box("query").fill("great")
    visitor["search"].click()
    expect(visitor["hits"].locator(".hit")).to_contain_text(["machine learning is great"])


def test_tfidf_shows_a_stated_part_of_ten_thousand_documents(visit):
    visitor = visit("tfidf")
    paste = "(b, text) => { b.value = text; b.dispatchEvent(new Event('input', {bubbles: true})) }"
    visitor.box("documents").evaluate(paste, "\n".join(f"item{i} is here" for i in range(10_000)))
    visitor.run()
    expect(visitor["map"]).to_contain_text("Documents 1–8 of 10,000, and 10 of 10,002 terms")
    visitor.click("Next documents")
    expect(visitor["map"]).to_contain_text("Documents 9–16 of 10,000")


def test_vectors(visit):
    visitor = visit("vectors")
    expect(visitor["ranking"]).to_contain_text("king − man + woman ≈ queen")
    expect(visitor["map"].locator(".annotation-arrow-g")).to_have_count(2)
    visitor.click("Exclude the input words")
    expect(visitor["ranking"]).to_contain_text("king input")
    visitor.click("Ice and steam")
    expect(visitor["counts"]).to_contain_text("P(k | ice) / P(k | steam)")
    visitor.settle().click("Jobs by gender")
    expect(visitor["map"]).to_contain_text("nurse")
    expect(visitor["b"]).to_be_hidden()
    visitor.click("Neighbours")
    visitor.settle().run(word="guitarr")
    expect(visitor["ranking"]).to_contain_text("built from pieces")
    visitor.run(word="xyzzy")
    expect(visitor["notice"]).to_contain_text("Try: ")
    expect(visitor["ranking"]).to_be_hidden()
    expect(visitor.box("word")).to_have_value("xyzzy")


def test_the_solid_map_on_the_dark_page(visit):
    visitor = visit("vectors", scheme="dark")
    expect(visitor.page.locator("body")).to_have_class(re.compile("dark"))
    visitor.click("3D map")
    expect(visitor["map"].locator(".gl-container canvas")).to_be_visible()
    expect(visitor["map"]).to_contain_text("3D view")


def test_sentiment(visit):
    visitor = visit("sentiment")
    expect(visitor["verdicts"].locator(".influence")).to_have_count(2)
    expect(visitor["scoreboard"].locator(".confusion:visible")).to_have_count(4)
    visitor.click("Several lines")
    expect(visitor["verdicts"].locator("tr")).to_have_count(7)
    expect(visitor["verdicts"]).to_be_visible()
    lines = visitor.box("text").input_value().split("\n")
    disputed = [x for x in lines if api.sentiment(x).label != api.sentiment(x, "lstm").label]
    assert disputed
    expect(visitor["verdicts"].locator(".disputed td:first-child bdi")).to_have_text(disputed)
    visitor.run(text="Ce film est vraiment mauvais.")
    expect(visitor["notice"]).to_contain_text("neither Chinese nor English")


def test_entities(visit):
    visitor = visit("entities")
    text = "🙂  张三在北京大学读书，\n后来去了上海。"
    visitor.run(text=text)
    expect(visitor["result"].locator("mark")).to_have_text(["张三", "北京大学", "上海"])
    assert visitor["result"].locator(".marked").text_content() == text
    expect(visitor["result"].locator(".bio")).to_contain_text("张B-PER")


def test_generation_appends_a_clicked_token(visit):
    visitor = visit("generation")
    visitor.click("Opening hours")
    expect(visitor["bars"]).to_contain_text("14.8%")
    visitor["bars"].get_by_text("␣7").click()
    expect(visitor.box("prompt")).to_have_value("The library opens at 7")


def test_generation_stops_when_told_and_keeps_its_text(visit, monkeypatch):
    visitor, stream = visit("generation"), decoding.stream

    def never_ending(*request):
        *_, story = stream(*request)
        while True:
            yield story
            progress.report(progress.Progress("writing"))
            time.sleep(0.02)

    monkeypatch.setattr(decoding, "stream", never_ending)
    visitor.click("Fails: greedy loops")
    expect(visitor["story"]).to_contain_text(re.compile("shop.*40 new tokens", re.DOTALL))
    story = visitor["story"].locator(".continuation")
    visitor["stop"].click()
    expect(visitor["notice"]).to_have_text("Stopped.")
    written = story.text_content()
    visitor.switch_to("中文")
    expect(visitor["story"]).to_contain_text("生成了")
    assert story.text_content() == written


def test_a_written_token_opens_its_alternatives_and_goes_on_from_the_one_chosen(visit):
    visitor = visit("generation")
    visitor.click("Greedy")
    visitor.unfold()
    expect(visitor["story"]).to_contain_text(re.compile("40 new tokens.*Greedy", re.DOTALL))
    visitor.settle().run(prompt="The library opens at", length="6")
    expect(visitor["story"]).to_contain_text(re.compile("opens at the.*6 new tokens", re.DOTALL))
    visitor.settle()["story"].locator("[role=button]").first.press("Enter")
    expect(visitor["bars"].locator("[aria-pressed=true]")).to_contain_text("␣the")
    visitor["bars"].get_by_text("␣7").click()
    expect(visitor["story"]).to_contain_text(re.compile("opens at 7.*6 new tokens", re.DOTALL))
    expect(visitor.box("prompt")).to_have_value("The library opens at")


def test_the_second_views_of_the_language_models(visit):
    visitor = visit("generation", width=390)
    visitor.click("Four Chinese models")
    expect(visitor["wide"].locator(".ranking")).to_have_count(4)
    expect(visitor["counts"]).to_contain_text("The counts behind")
    visitor.click("A Chinese typo")
    expect(visitor["wide"]).to_contain_text("Perplexity")
    visitor.page.locator("#tab-generation .examples").get_by_text("Beams").click()
    expect(visitor["wide"].locator(".beam.won")).to_have_count(6)
    visitor["view"].locator("[value=chat]").check()
    visitor.settle().click("No refund")
    expect(visitor["wide"]).to_contain_text("Row 3, “refund”, fired on: refund")
    visitor.settle()["rules"].get_by_text("I am sorry about that.").last.dblclick()
    visitor.page.keyboard.press("Control+a")
    visitor.page.keyboard.type("<b>No</b>\n")
    visitor.run()
    expect(visitor["wide"].locator("[data-part=rules] .story")).to_have_text("<b>No</b>")
    assert visitor.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_attention(visit):
    visitor = visit("attention")
    visitor.run(text="the cat and the dog")
    expect(visitor["result"].locator(".pairs button")).to_have_count(49)
    visitor["result"].locator("""[data-pick='{"layer": 2, "head": 4}']""").click()
    expect(visitor["result"].locator("h2").nth(1)).to_have_text("Layer 3, head 5")
    visitor["result"].locator("""[data-pick='{"query": 4, "key": 1}']""").click()
    weight = api.attention("the cat and the dog").weights[2, 4, 4, 1]
    expect(visitor["working"].locator(".count")).to_have_text(f"{weight:.4f}")
    expect(visitor["working"]).to_contain_text("12 heads × 7 tokens × 64")
    visitor.click("GPT-2")
    expect(visitor["result"].locator(".masked")).to_have_count(10)
    visitor.click("Follow a token")
    visitor["journey"].get_by_text("Feed-forward: narrow").click()
    visitor["journey"].locator(".vector").click(position={"x": 2, "y": 9})  # in its second row
    expect(visitor["journey"]).to_contain_text("Numbers 97–100 of 768")
    visitor.click("Fill the mask")
    expect(visitor["result"].locator(".gap")).to_have_text("Paris")
    visitor.click("One word, many meanings")
    visitor.click("Two apples")
    expect(visitor["result"]).to_contain_text("苹果")
    expect(visitor["map"].locator(".dot")).to_have_count(6)


def test_a_download_says_so_while_the_other_tabs_work(visit, monkeypatch):
    visitor, release = visit("entities"), threading.Event()
    cached = download.cached

    def cut_off(*_, **__):
        release.wait(60)
        raise ConnectionError

    monkeypatch.setattr(store, "_loaded", LruCache(lambda: 1e10))
    monkeypatch.setattr(download, "cached", lambda i, f: None if "-cased" in i else cached(i, f))
    monkeypatch.setattr(download.HfApi, "model_info", cut_off)
    visitor.run(text="Nobody has asked about Oslo yet.")
    expect(visitor["status"]).to_contain_text("Downloading bert-base-cased")
    other = visit("tfidf")
    expect(other["map"]).to_contain_text("0.4698")
    release.set()
    expect(visitor["notice"]).to_contain_text("could not be downloaded")


def test_the_steppers_move_by_button_and_by_keyboard(visit):
    visitor = visit()
    visitor.click("Learn BPE")
    heading = visitor["chips"].locator("[data-part=words] h2")
    expect(heading).to_have_text("After 3 merges 54 tokens")
    visitor.settle().click("Merge ›")
    expect(heading).to_have_text("After 4 merges 47 tokens")
    visitor.settle()["merges"].locator("[type=range]").press("Home")
    expect(heading).to_have_text("After 0 merges 79 tokens")
    visitor.click("Three ways to cut")
    visitor.settle().click("Next ›")
    expect(visitor["chips"].locator(".lattice .newest")).to_contain_text(["南京市", "长江大桥"])

    visitor.open("vectors").click("No negatives")
    expect(visitor["ranking"].locator(".cosine")).to_have_text("1.00")
    visitor.settle()["epoch"].locator("[type=range]").press("Home")
    expect(visitor["ranking"]).to_contain_text("After epoch 0")


def test_a_click_shows_the_crfs_reasons_and_a_faulty_grammar_keeps_its_text(visit):
    visitor = visit("entities")
    visitor.click("An unseen name")
    visitor.settle().click("Zorbek")
    expect(visitor["result"]).to_contain_text("Why “Zorbek” is B-LOC")
    visitor.click("Viterbi")
    visitor.settle().click("Step from the start")
    expect(visitor["result"].locator(".trellis button")).to_have_count(7)
    visitor.switch_to("中文")
    expect(visitor["result"]).to_contain_text("最优路径还定不下来")
    visitor.switch_to("English")
    visitor.open("grammar").click("Phrases by rule")
    visitor.settle().unfold()
    visitor.run(rules="THING: <NOUN")
    expect(visitor["notice"]).to_contain_text("Line 1 of the grammar")
    expect(visitor.box("rules")).to_have_value("THING: <NOUN")
    visitor.run(rules="THING: <ADJ> <NOUN>")
    expect(visitor["result"].locator(".phrase")).to_have_text(["S", "THING", "THING"])


def test_cky_fills_a_cell_at_a_time_and_follows_an_edited_grammar(visit):
    visitor = visit("grammar")
    visitor.click("CKY, cell by cell")
    expect(visitor["chart"].locator(".tree")).to_have_count(2)
    visitor.settle().click("From the start")
    expect(visitor["chart"].locator(".chart > button")).to_have_count(1)
    visitor.settle().click("Next cell ›")
    expect(visitor["chart"].locator(".chart > button")).to_have_count(2)
    visitor.settle().run(pcfg="S -> S S | '<s>'", sentence="<s>")
    expect(visitor["notice"]).to_contain_text("no word “s”")
    visitor.settle().run(pcfg="S -> S S | 'a'", sentence="a a a a a")
    expect(visitor["chart"]).to_contain_text("14 readings")


def test_a_click_on_a_word_asks_for_its_sense_and_the_sentence_stays_text(visit):
    visitor = visit("senses")
    visitor.click("In a sentence")
    visitor.settle().run(text="<s>The bank</s> lent me money {{7*7}}")
    expect(visitor["choices"].locator(".in-context")).to_have_text(
        "<s>The bank</s> lent me money {{7*7}}"
    )
    visitor.settle()["choices"].get_by_role("button", name="money").click()
    expect(visitor.box("target")).to_have_value("money")
    expect(visitor["choices"].locator(".chosen")).to_have_count(3)
