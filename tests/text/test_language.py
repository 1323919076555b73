import pytest

from nlpdemo.text.language import detect


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        (
            "zh",
            [
                "好",
                "這部電影很好看",
                "iPhone 15 Pro Max 不错",
                "这个app很nice",
                "好 https://a.org/b/c/d",
            ],
        ),
        (
            "en",
            [
                "bad",
                "meh",
                "I love 北京",
                "sooo gooood lol",
                "José visited São Paulo",
                "JAKARTA POST",
            ],
        ),
        ("other", ["この映画は最高です", "영화 좋아요", "Отличный фильм", "فيلم رائع"]),
        (
            "other",
            ["Je déteste ce film", "Das Essen war schlecht", "Muy bueno", "Saya suka film ini"],
        ),
        (
            "zh",
            [
                "ipad pro不错",
                "iphone pro max很好",
                "张三在google做nlp research",
                "这个app的ui很ugly",
            ],
        ),
        ("other", ["CE FILM EST VRAIMENT NUL", "Das Essen War Schlecht"]),
        ("en", ["THIS IS GREAT", "Marie Curie, Pierre Curie", "The word 猫 means cat"]),
        (None, ["123", "🙂!", "https://example.com"]),
    ],
)
def test_detect(language, texts):
    assert {text: detect(text) for text in texts} == dict.fromkeys(texts, language)
