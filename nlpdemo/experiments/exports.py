"""What a visitor takes away: a model as a zip of its folder, and a labelled file as a workbook."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from scipy.special import softmax

from nlpdemo import limits
from nlpdemo.classification.protocol import Classifier
from nlpdemo.errors import InputError, ModelError, NlpdemoError
from nlpdemo.experiments.trained import TrainedClassifier, load_trained
from nlpdemo.models.folder import MANIFEST, SCORES, VOCABULARY, WEIGHTS
from nlpdemo.progress import track
from nlpdemo.text import files
from nlpdemo.text.tables import Sheet

BATCH = 200
_PARTS = (MANIFEST, SCORES, VOCABULARY, WEIGHTS)


def pack(trained: TrainedClassifier) -> bytes:
    content = io.BytesIO()
    with (
        tempfile.TemporaryDirectory() as folder,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        trained.save(folder)
        for name in _PARTS:
            archive.write(Path(folder, name), name)
    return content.getvalue()


def unpack(path: Path) -> TrainedClassifier:
    """Only our own four files are taken out, also from inside a folder, as when zipped again."""
    content = io.BytesIO(files.read_bytes(path, limited=True))
    try:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(content) as archive:
            parts = [part for part in archive.infolist() if Path(part.filename).name in _PARTS]
            files.check_unpacked(sum(part.file_size for part in parts), path.name)
            for part in parts:
                Path(folder, Path(part.filename).name).write_bytes(archive.read(part))
            return load_trained(Path(folder))
    except zipfile.BadZipFile as error:
        raise InputError("not_a_saved_classifier", name=path.name) from error
    except NlpdemoError as error:
        error.details.setdefault("name", path.name)
        raise
    except Exception as error:  # each file format fails with a type of its own
        raise ModelError("damaged_model", name=path.name, cause=type(error).__name__) from error


def labelled_workbook(model: Classifier, sheet: Sheet, column: int, headings: list[str]) -> bytes:
    """Every row and column of the file, then the label and its probability.

    Not CSV: Excel would guess at its encoding, turn 007 into 7, and run a cell that begins with =.
    """
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    page = book.create_sheet()
    page.column_dimensions[get_column_letter(column + 1)].width = 60
    width = max(len(sheet.columns), *(len(cells) for _, cells in sheet.body))

    def as_text(value: str) -> object:
        cell = WriteOnlyCell(page, ILLEGAL_CHARACTERS_RE.sub("\ufffd", value))
        cell.data_type, cell.quotePrefix = "s", True  # text now, and still text after an edit
        return cell

    def filled(cells: list[str]) -> list[object]:
        return [as_text(cell) if cell else None for cell in cells] + [None] * (width - len(cells))

    page.append(filled(sheet.header or []) + headings)
    for (_, cells), answer in zip(sheet.body, _answers(model, sheet.cells(column)), strict=True):
        page.append(filled(cells) + ([as_text(answer[0]), answer[1]] if answer else []))
    book.save(content := io.BytesIO())
    return content.getvalue()


def _answers(model: Classifier, texts: list[str]) -> Iterator[tuple[str, float] | None]:
    for start in track(range(0, len(texts), BATCH), "labelling"):
        batch = [text[: limits.MODEL_CHARACTERS] for text in texts[start : start + BATCH]]
        for text, shares in zip(batch, softmax(model.logits(batch), axis=1), strict=True):
            answer = model.labels[shares.argmax()], round(float(shares.max()), 4)
            yield None if limits.is_blank(text) else answer
