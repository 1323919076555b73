"""Creates a repository and commits to it. A refusal becomes a message that says what to do."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, get_session
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from nlpdemo import settings
from nlpdemo.errors import HubError, InputError, NlpdemoError
from nlpdemo.models import mirror
from nlpdemo.models.folder import MANIFEST, MODEL_FILES

SILENT_SECONDS = 60.0  # with no byte in either direction. The client's own default is for ever

# What a repository of ours holds, and the file by which it is known to be one.
PACKAGES = "packages.txt"  # the Debian packages that a Space installs
_OURS = {"model": MODEL_FILES, "space": ("nlpdemo/", "app.py", "requirements.txt")}
_MARK = {"model": MANIFEST, "space": "nlpdemo/__init__.py"}
_IN_A_NEW_ONE = (".gitattributes", "README.md")


def check_id(repo_id: str) -> None:
    try:
        validate_repo_id(repo_id)
    except HFValidationError as error:
        raise InputError("bad_repository", name=repo_id) from error
    if not settings.HUB_ID.fullmatch(repo_id):
        raise InputError("bad_repository", name=repo_id)


@contextmanager
def explained(repo_id: str, kind: str = "model") -> Iterator[None]:
    get_session().timeout = httpx2.Timeout(SILENT_SECONDS)
    try:
        yield
    except NlpdemoError:
        raise
    except Exception as error:  # HTTP, LFS and Xet each fail with types of their own
        failure = _explain(error, repo_id, kind)
        if mirror.in_use() and failure.code in ("hub_unreachable", "hub_401"):
            failure.add_note(str(HubError("not_through_a_mirror", hub=mirror.hub_address())))
        raise failure from error


def _explain(error: BaseException, repo_id: str, kind: str) -> HubError:
    # An upload thread wraps the error that stopped it.
    while error.__cause__ and not isinstance(error, httpx2.HTTPError):
        error = error.__cause__
    if isinstance(error, HfHubHTTPError):
        status, cause = error.response.status_code, error.server_message
    elif quoted := re.search(r"\(([45]\d\d) [A-Z]", str(error)):  # Xet gives it only in words
        status, cause = int(quoted[1]), type(error).__name__
    elif type(error) is ValueError:  # the client's own words, as for a batch that LFS refuses
        status, cause = 400, str(error)
    else:
        return HubError("hub_unreachable", cause=type(error).__name__)
    if status == 402 and kind == "space":
        return HubError("hub_402_space", name=repo_id)
    if status in (401, 402, 403, 429):
        return HubError(f"hub_{status}", name=repo_id)
    code = "hub_down" if status >= 500 else "hub_refused"
    return HubError(code, name=repo_id, status=status, cause=cause)


def look_up(repo_id: str, kind: str = "model", token: str | None = None) -> Any:
    """What the Hub knows of a repository; None if there is none that the token may see."""
    with explained(repo_id, kind):
        client = mirror.hub_client(token)
        try:
            return client.repo_info(repo_id, repo_type=kind, timeout=SILENT_SECONDS)
        except HfHubHTTPError as error:
            if error.response.status_code in mirror.NOT_VISIBLE:
                return None
            raise


def check_token() -> None:
    if not mirror.hub_token():
        raise HubError("no_token")


def prepare(repo_id: str, kind: str, public: bool, **creation: Any) -> Any:
    """Prove the right to write, by creating the repository if need be. Returns one that existed."""
    check_id(repo_id)
    check_token()
    existing = look_up(repo_id, kind)
    with explained(repo_id, kind):
        client = mirror.hub_client()
        if existing:
            client.auth_check(repo_id, repo_type=kind, write=True)
        else:
            client.create_repo(repo_id, repo_type=kind, private=not public, **creation)
    present = [name for name in file_names(existing) if name not in _IN_A_NEW_ONE]
    if present and _MARK[kind] not in present:
        raise HubError("repository_in_use", name=repo_id)
    others = [name for name in present if not _is_ours(name, kind) and name != PACKAGES]
    if others and public and existing.private:
        raise HubError("would_expose", name=repo_id, files=others[:5])
    return existing


def file_names(info: Any) -> list[str]:
    return [file.rfilename for file in info.siblings or []] if info else []


def _is_ours(name: str, kind: str) -> bool:
    return "".join(name.partition("/")[:2]) in _OURS[kind]


def commit(
    repo_id: str, kind: str, files: Mapping[str, Path | bytes], existing: Any, public: bool
) -> None:
    """Make the files that are ours exactly `files`. It is one commit, so all of it or none."""
    stale = [name for name in file_names(existing) if _is_ours(name, kind) and name not in files]
    operations: list[Any] = [CommitOperationAdd(name, content) for name, content in files.items()]
    operations += [CommitOperationDelete(name) for name in stale]
    with explained(repo_id, kind):
        api = mirror.hub_client()
        api.create_commit(repo_id, operations, commit_message="Upload with nlpdemo", repo_type=kind)
        if public and existing and existing.private:
            api.update_repo_settings(repo_id, private=False, repo_type=kind)


def address(repo_id: str, kind: str = "model") -> str:
    return f"{mirror.hub_address()}/{'spaces/' if kind == 'space' else ''}{repo_id}"
