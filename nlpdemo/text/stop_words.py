"""Words that say little about a topic. Negations are kept apart: they reverse a meaning."""

from nlpdemo.text.normalisation import spelling

STOP_WORDS = frozenset(
    """
    a about after all also am an and any are as at be because been before being between both by
    can could did do does doing during each for from had has have having he her here hers herself
    him himself his how i i'd i'll i'm i've if in into is it it's its itself just me my myself of
    on or other our ours out over she should so some such than that that's the their theirs them
    then there these they they're this those through to under until up us very was we we're were
    what when where which while who whom why will with would you you're your yours
    的 地 得 了 着 过 是 在 有 和 与 及 或 或者 以及 而 而且 并 并且 也 都 就 还 又 很 把 被 让
    给 对 从 向 于 以 为 之 其 所 等 啊 吧 吗 呢 呀 哦 嘛 啦 我 你 您 他 她 它 我们 你们 他们
    她们 它们 咱们 这 那 这个 那个 这些 那些 这里 那里 这样 那样 一个 一些 个 什么 怎么 因为
    所以 如果 然后 已经 可以
    """.split()
)

NEGATIONS = frozenset(
    """
    no nor not never neither without cannot can't won't don't doesn't didn't isn't aren't wasn't
    weren't haven't hasn't couldn't wouldn't shouldn't
    不 没 没有 不是 不会 不能 别 无 非 未 并不 从不
    """.split()
)

# With the stop words, these are what is left of a question when its subject is taken away.
QUESTION_WORDS = frozenset(
    """
    many much whose name kind type called
    谁 哪 几 何 啥 多少 多久 多大 多长 多高 多深 多远 哪里 哪儿 哪个 哪些 哪年 哪一 哪种 哪位 哪国
    几个 怎样 怎么样 如何 何时 何地 何处 为何 为什么 什么样 时候 叫
    """.split()
)


def is_content_word(word: str) -> bool:
    return not is_stop_word(word) and spelling(word) not in QUESTION_WORDS


def is_stop_word(word: str, negations_too: bool = False) -> bool:
    word = spelling(word)
    return word in STOP_WORDS or (negations_too and word in NEGATIONS)
