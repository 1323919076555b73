"""What is installed and what is documented agree with the code."""

import doctest
import shutil
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

from gradio_client import Client

from nlpdemo import limits
from nlpdemo.ui.classroom.lessons import read_lesson

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_file_and_serves_the_app_from_elsewhere(tmp_path):
    source, packages = tmp_path / "source", ("nlpdemo", "finetune")
    for name in packages:
        shutil.copytree(
            ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__", ".*")
        )
    wanted = {path.relative_to(source).as_posix() for path in source.rglob("*") if path.is_file()}
    for name in ("app.py", "pyproject.toml", "requirements.txt", "README.md"):
        shutil.copy(ROOT / name, source)
    subprocess.run(
        [sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, source],
        check=True,
    )
    (built,) = tmp_path.glob("*.whl")
    assert built.stat().st_size < 100_000_000  # PyPI's limit
    with zipfile.ZipFile(built) as wheel:
        assert wanted - set(wheel.namelist()) == set()
        wheel.extractall(installed := tmp_path / "installed")

    dry_run = [sys.executable, "-m", "nlpdemo", "deploy", "me/demo", "--dry-run"]
    listed = subprocess.check_output(dry_run, cwd=installed, text=True).split()
    assert {name for name in wanted if name.startswith("nlpdemo")} < set(listed)

    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-u", "-m", "nlpdemo", "--port", str(port)]
    with subprocess.Popen(command, cwd=installed, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any(f"127.0.0.1:{port}" in line for line in server.stdout)
            client = Client(f"http://127.0.0.1:{port}", verbose=False, analytics_enabled=False)
            assert client.predict("猫", "猫", api_name="/similarity") > 0.999
        finally:
            server.kill()


def test_the_examples_in_the_api_docs_run():
    result = doctest.testfile(
        str(ROOT / "docs" / "api.md"), module_relative=False, encoding="utf-8"
    )
    assert result.attempted > 0 and result.failed == 0


def test_the_docs_state_each_limit():
    docs = (ROOT / "docs" / "api.md").read_text("utf-8")
    for name, value in vars(limits).items():
        if name.isupper() and isinstance(value, int):
            assert f"| {value:,} | `{name}` |" in docs


def test_the_teaching_guides_lesson_is_valid(tmp_path):
    guide = (ROOT / "docs" / "teaching.md").read_text("utf-8")
    (tmp_path / "a.toml").write_text(guide.split("```toml")[1].split("```")[0], "utf-8")
    assert read_lesson(tmp_path / "a.toml", ["sentiment"]).steps[0].predict["zh"] == "这算好评吗？"
