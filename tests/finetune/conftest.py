import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch, no_operator_settings):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]), prepend=os.pathsep)
    rows = [f"{'good' if i % 2 else 'bad'} {i},{i % 2}" for i in range(400)]
    (tmp_path / "reviews.csv").write_text("\n".join(["text,label", *rows]))
