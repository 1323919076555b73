"""What a Space is made of. A file that no pattern here names is never uploaded."""

from importlib import metadata
from pathlib import Path

from huggingface_hub import SpaceCard, SpaceCardData

from nlpdemo import settings
from nlpdemo.hub.repositories import PACKAGES
from nlpdemo.models.catalog import CATALOG, COMMITS, FOLDERS
from nlpdemo.models.folder import MODEL_FILES

PACKAGE = Path(__file__).parent.parent

ALLOWED = (
    "**/*.py",
    "py.typed",
    "messages/*.toml",
    "text/english_words.txt",
    "text/blocklist.txt",
    "ui/classroom/share-[12].txt",
    "ui/tabs/*/snippet.jinja",
    "ui/tabs/*/examples.toml",
    "ui/tabs/*/lessons/*.toml",
    "ui/**/locales/*.toml",
    "ui/**/templates/*.html",
    "ui/**/static/*.css",
    "ui/**/static/*.js",
    "samples/README.md",
    "samples/rules.csv",
    "samples/chunks.txt",
    "samples/words-zh.txt",
    "samples/senses-bat.txt",
    "samples/few-shot-*.txt",
    "samples/article-*.txt",
    *(
        f"samples/{topic}-[ez][nh].*"
        for topic in ("reviews", "headlines", "entities", "senses", "grammar", "toy", "pcfg")
    ),
    "samples/passages-[ez][nh].txt",
    *(f"weights/{key}/{name}" for key in FOLDERS for name in MODEL_FILES),
)

_ABOUT = """# nlpdemo

See how natural language processing works, in Chinese and English. 一步一步，看懂自然语言处理。

This Space is made by `nlpdemo deploy`, which replaces these files each time. The models in
`nlpdemo/weights/` each have a card that gives their data and its terms.
"""


def space_files() -> dict[str, Path | bytes]:
    """Each file's path in the Space, and where its content is."""
    files: dict[str, Path | bytes] = {
        "README.md": str(SpaceCard(f"---\n{front_matter()}\n---\n\n{_ABOUT}")).encode(),
        "app.py": app_script().read_bytes(),
        PACKAGES: b"wordnet-base\n",
        "requirements.txt": "".join(f"{line}\n" for line in requirements()).encode(),
    }
    for path in sorted({path for pattern in ALLOWED for path in PACKAGE.glob(pattern)}):
        inside = path.relative_to(PACKAGE)
        hidden = any(part.startswith(".") for part in inside.parts)
        if path.is_file() and not hidden and not path.is_symlink():
            files[f"nlpdemo/{inside.as_posix()}"] = path
    return files | {f"nlpdemo/ui/lessons/{k}": v for k, v in settings.own_lessons().items()}


def _is_checkout() -> bool:
    return all((PACKAGE.parent / name).is_file() for name in ("pyproject.toml", "requirements.txt"))


def app_script() -> Path:
    """A checkout's own. An installed package has it among its data files."""
    if _is_checkout():
        return PACKAGE.parent / "app.py"
    (script,) = [file for file in metadata.files("nlpdemo") or [] if file.name == "app.py"]
    return Path(script.locate())


def requirements() -> list[str]:
    """A checkout's own list; where the package is installed, the list that it was built with."""
    if _is_checkout():
        return (PACKAGE.parent / "requirements.txt").read_text("utf-8").splitlines()
    return [line for line in metadata.requires("nlpdemo") or [] if "extra ==" not in line]


def front_matter() -> SpaceCardData:
    wanted: dict[str, set[str]] = {}
    for entry in CATALOG.values():
        if entry.hub_id:
            wanted.setdefault(entry.hub_id, set()).update(entry.files)
    (gradio,) = [line for line in requirements() if line.startswith("gradio==")]
    return SpaceCardData(
        title="nlpdemo",
        emoji="🔤",
        colorFrom="purple",
        colorTo="blue",
        sdk="gradio",
        sdk_version=gradio.removeprefix("gradio=="),
        python_version="3.12",
        app_file="app.py",
        short_description="See how NLP works, in Chinese and English",
        preload_from_hub=[
            f"{name} {','.join(sorted(files))} {COMMITS[name]}" for name, files in wanted.items()
        ],
    )
