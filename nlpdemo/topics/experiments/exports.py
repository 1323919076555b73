"""A trained classifier as a zip of its model folder."""

import io
import tempfile
import zipfile
from pathlib import Path

from nlpdemo.data import files
from nlpdemo.errors import InputError, ModelError, NlpdemoError
from nlpdemo.models.folder import MANIFEST, SCORES, VOCABULARY, WEIGHTS
from nlpdemo.topics.experiments.trained import TrainedClassifier, load_trained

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


def unpack(file: files.File) -> TrainedClassifier:
    """Only our own four files are taken out, also from inside a folder, as when zipped again."""
    content = io.BytesIO(file.unpacked())
    try:
        with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(content) as archive:
            parts = [part for part in archive.infolist() if Path(part.filename).name in _PARTS]
            files.check_unpacked(sum(part.file_size for part in parts), file.name)
            for part in parts:
                Path(folder, Path(part.filename).name).write_bytes(archive.read(part))
            return load_trained(Path(folder))
    except zipfile.BadZipFile as error:
        raise InputError("not_a_saved_classifier", name=file.name) from error
    except NlpdemoError as error:
        error.details.setdefault("name", file.name)
        raise
    except Exception as error:  # each file format fails with a type of its own
        raise ModelError("damaged_model", name=file.name, cause=type(error).__name__) from error
