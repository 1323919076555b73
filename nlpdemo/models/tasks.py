"""What a model can be for. The catalog, the store, the cards and `deploy` all read these."""

import pkgutil
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nlpdemo.errors import ModelError
from nlpdemo.models.folder import read_manifest


@dataclass(frozen=True, eq=False)
class Task:
    name: str  # as a model folder's manifest has it
    key: str  # the pattern of its keys in the catalog
    models: tuple[str, ...]  # the built-in names that `model=` takes
    # These two are entry points, which are imported only when first needed.
    protocol: str  # what each of its models can do
    loader: str  # makes one from a folder
    description: dict[str, str]  # completes "This is not …", in each language
    title: str = ""  # this and the next three are for the card of a model that a script trains
    metric: str = ""
    hub_tag: str = ""
    limits: str = ""
    auto_class: str = ""  # of `transformers`, where its networks can do the task
    heads: tuple[str, ...] = ()  # how the class names of those networks end
    peft_task: str | None = None  # what peft calls it
    own_keys: dict[str, str] = field(default_factory=dict)  # for models that `key` does not fit

    def catalog_key(self, model: object, language: str) -> str:
        return self.own_keys.get(str(model), self.key).format(model=model, language=language)

    def load(self, folder: Path) -> Any:
        if (manifest := read_manifest(folder)) and manifest.task != self.name:
            raise WrongTask(self)
        return pkgutil.resolve_name(self.loader)(folder)


class WrongTask(ModelError):
    """A model that is for another task, or whose head was never trained."""

    def __init__(self, task: Task, **details: object) -> None:
        super().__init__(f"not_for_{task.name}", **details)
        self.task = task

    def message(self, language: str) -> str:
        wanted = self.task.description[language]
        return ModelError("wrong_task", wanted=wanted, **self.details).message(language)


CLASSIFY = Task(
    name="sentiment",
    key="sentiment-{model}-{language}",
    models=("lstm", "bert"),
    protocol="nlpdemo.topics.classification.protocol:Classifier",
    loader="nlpdemo.topics.classification.sentiment:load_classifier",
    description={"en": "a trained model for classifying text", "zh": "训练好的文本分类模型"},
    title="text classifier",
    metric="accuracy",
    hub_tag="text-classification",
    limits="Any text gets one of these labels, even if none of them fits.",
    auto_class="AutoModelForSequenceClassification",
    heads=("ForSequenceClassification",),
    peft_task="SEQ_CLS",
)
TAG_ENTITIES = Task(
    name="ner",
    key="ner-{model}-{language}",
    models=("lookup", "hmm", "crf", "bert"),
    protocol="nlpdemo.sequence.protocol:Tagger",
    loader="nlpdemo.topics.tagging.entities:load_tagger",
    description={
        "en": "a trained model for finding entities with BIO tags",
        "zh": "训练好的、采用 BIO 标注的命名实体识别模型",
    },
    title="named-entity tagger",
    metric="span F1",
    hub_tag="token-classification",
    limits="It finds only these kinds of entity, and cannot mark one name inside another.",
    auto_class="AutoModelForTokenClassification",
    heads=("ForTokenClassification",),
    peft_task="TOKEN_CLS",
)
TAG_POS = Task(
    name="pos",
    key="pos-{language}",
    models=("crf", "jieba"),
    own_keys={"jieba": "pos-jieba-{language}"},
    protocol="nlpdemo.sequence.protocol:SentenceModel",
    loader="nlpdemo.topics.tagging.pos:load_pos_model",
    description={
        "en": "a part-of-speech tagger from finetune.pos",
        "zh": "用 finetune.pos 训练的词性标注模型",
    },
    title="part-of-speech tagger",
    metric="accuracy",
    hub_tag="token-classification",
    limits="It sees two words to each side, and no sentence structure.",
)
SEGMENT = Task(
    name="segmenter",
    key="segmenter-{language}",
    models=("neural",),
    protocol="nlpdemo.sequence.neural:NeuralModel",
    loader="nlpdemo.topics.tokenization.segmenter:load_segmenter",
    description={
        "en": "a word segmenter from finetune.segmenter",
        "zh": "用 finetune.segmenter 训练的分词模型",
    },
    title="word segmenter",
    metric="word F1",
    hub_tag="token-classification",
    limits="Standards differ on what a word is, and it follows that of its data.",
)
PARSE = Task(
    name="dependencies",
    key="parser-{model}-{language}",
    models=("bert", "shift-reduce"),
    protocol="nlpdemo.topics.parsing.dependencies:Parser",
    loader="nlpdemo.topics.parsing.dependencies:load_parser",
    description={
        "en": "a dependency parser from finetune.dependencies",
        "zh": "用 finetune.dependencies 训练的依存句法分析模型",
    },
    title="dependency parser",
    metric="LAS",
    hub_tag="token-classification",
    limits="Any text gets a tree, even if it is no sentence, and no two arcs ever cross.",
)
CONSTITUENTS = Task(
    name="constituents",
    key="constituents-{language}",
    models=("bert",),
    protocol="nlpdemo.sequence.neural:NeuralModel",
    loader="nlpdemo.topics.parsing.constituents:load_parser",
    description={
        "en": "a phrase-structure parser from finetune.constituents",
        "zh": "用 finetune.constituents 训练的短语结构分析模型",
    },
    title="phrase-structure parser",
    metric="labelled F1",
    hub_tag="token-classification",
    limits="Any text gets one tree, even if it is no sentence or has several readings.",
)
GENERATE = Task(
    name="generation",
    key="lm-{model}-{language}",
    models=("bert", "gpt2", "lstm", "ngram"),
    protocol="nlpdemo.topics.generation.protocol:LanguageModel",
    loader="nlpdemo.topics.generation.loading:load_language_model",
    description={"en": "a trained model for generating text", "zh": "训练好的文本生成模型"},
    title="language model",
    metric="perplexity",
    hub_tag="text-generation",
    limits="It continues text and knows no facts. What it writes may be false or offensive.",
    auto_class="AutoModelForCausalLM",
    heads=("ForCausalLM", "LMHeadModel"),
)
CHAT = Task(
    name="chat",
    key="chat-{language}",
    models=("instruct",),
    protocol="nlpdemo.topics.chat.model:ChatModel",
    loader="nlpdemo.topics.chat.model:ChatModel",
    description={
        "en": "an instruction-tuned language model with a chat template",
        "zh": "带有对话模板的指令微调语言模型",
    },
    auto_class="AutoModelForCausalLM",
    heads=("ForCausalLM", "LMHeadModel"),
)
EMBED = Task(
    name="vectors",
    key="vectors-{language}",
    models=("skip-gram", "glove"),
    own_keys={"glove": "glove-{language}"},
    protocol="nlpdemo.topics.vectors.space:VectorSpace",
    loader="nlpdemo.topics.vectors.space:load_space",
    description={
        "en": "a trained model of word vectors from finetune.vectors",
        "zh": "用 finetune.vectors 训练的词向量",
    },
    title="word vectors",
    metric="Spearman ρ",
    hub_tag="feature-extraction",
    limits="A word has one vector for all its senses, and one built from pieces is a guess.",
)
DISAMBIGUATE = Task(
    name="senses",
    key="senses-{language}",
    models=("bert",),
    protocol="nlpdemo.topics.senses.sense_vectors:SenseModel",
    loader="nlpdemo.topics.senses.sense_vectors:SenseModel",
    description={
        "en": "a model of word senses from finetune.senses",
        "zh": "用 finetune.senses 训练的词义消歧模型",
    },
    title="word-sense model",
    metric="accuracy",
    hub_tag="token-classification",
    limits="It chooses among WordNet 3.0's senses, even if none of them fits.",
)
TRANSLATE = Task(
    name="translation",
    key="translation-{model}-{language}",  # the source's language
    models=("gru", "attention", "transformer", "t5"),
    own_keys={"t5": "translation-t5"},
    protocol="nlpdemo.topics.translation.protocol:Translator",
    loader="nlpdemo.topics.translation.loading:load_translator",
    description={
        "en": "a translation model from finetune.translation, or a Marian or T5 model",
        "zh": "用 finetune.translation 训练的翻译模型，也不是 Marian 或 T5 模型",
    },
    title="translator",
    metric="BLEU",
    hub_tag="translation",
    limits="It writes a fluent sentence even where it has misunderstood, or knows no word.",
    auto_class="AutoModelForSeq2SeqLM",
)
ANSWER = Task(
    name="qa",
    key="qa-{language}",
    models=("bert", "distilbert"),
    own_keys={"distilbert": "qa-distilbert-{language}"},  # as published, and only in English
    protocol="nlpdemo.topics.answering.reader:Reader",
    loader="nlpdemo.topics.answering.reader:Reader",
    description={
        "en": "a trained model for finding answers in a passage",
        "zh": "训练好的抽取式问答模型",
    },
    title="question-answering model",
    metric="answer F1",
    hub_tag="question-answering",
    limits="It can only mark words of the passage, and may mark some where none are the answer.",
    auto_class="AutoModelForQuestionAnswering",
    heads=("ForQuestionAnswering",),
    peft_task="QUESTION_ANS",
)
EMBED_SENTENCES = Task(
    name="sentence_vectors",
    key="sentence-vectors",  # one model reads both languages
    models=("embedding",),
    protocol="nlpdemo.topics.search.sentence_vectors:SentenceEncoder",
    loader="nlpdemo.topics.search.sentence_vectors:SentenceEncoder",
    description={
        "en": "a sentence-transformers model whose vector is the mean of its tokens'",
        "zh": "对各词元取平均的 sentence-transformers 模型",
    },
    auto_class="AutoModel",
    heads=("Model",),
)
FILL_MASK = Task(
    name="fill_mask",
    key="bert-{language}",
    models=("bert",),
    protocol="nlpdemo.models.transformer:Transformer",
    loader="nlpdemo.topics.attention.encoder:load_encoder",
    description={"en": "a trained model for filling in a mask", "zh": "训练好的掩码语言模型"},
    auto_class="AutoModelForMaskedLM",
    heads=("ForMaskedLM", "ForPreTraining"),
)

TASKS = {task.name: task for task in list(globals().values()) if isinstance(task, Task)}
