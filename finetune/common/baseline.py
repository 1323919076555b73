"""TF-IDF with logistic regression: the classic classifier that the neural ones have to beat."""

from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline


def tfidf_logistic(language: str, rows: int) -> Pipeline:
    features = TfidfVectorizer(
        analyzer="char" if language == "zh" else "word",
        ngram_range=(1, 2),
        min_df=2 if rows > 100 else 1,
        sublinear_tf=True,
    )
    return make_pipeline(features, LogisticRegression(C=10, max_iter=1000))
