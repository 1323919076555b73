"""Creates a repository and commits to it. A refusal becomes a message that says what to do."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, get_session, get_token
from huggingface_hub.errors import HfHubHTTPError, HFValidationError, OfflineModeIsEnabled
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from nlpdemo import settings
from nlpdemo.errors import HubError, InputError

SILENT_SECONDS = 60.0  # with no byte in either direction. The client's own default is for ever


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
    except Exception as error:
        cause: BaseException | None = error  # an upload thread wraps the error that stopped it
        while cause and not isinstance(cause, httpx2.HTTPError | OfflineModeIsEnabled):
            cause = cause.__cause__
        if cause is None:
            raise
        raise _explain(cause, repo_id, kind) from error


def _explain(error: BaseException, repo_id: str, kind: str) -> HubError:
    if not isinstance(error, HfHubHTTPError):
        return HubError("hub_unreachable", cause=type(error).__name__)
    status = error.response.status_code
    if status == 402 and kind == "space":
        return HubError("hub_402_space", name=repo_id)
    if status in (401, 402, 403, 429):
        return HubError(f"hub_{status}", name=repo_id)
    code = "hub_down" if status >= 500 else "hub_refused"
    return HubError(code, name=repo_id, status=status, cause=error.server_message)


def look_up(repo_id: str, kind: str = "model", token: str | bool | None = None) -> Any:
    """What the Hub knows of a repository; None if there is none that the token may see."""
    with explained(repo_id, kind):
        try:
            return HfApi(token=token).repo_info(repo_id, repo_type=kind, timeout=SILENT_SECONDS)
        except HfHubHTTPError as error:
            if error.response.status_code in (401, 403, 404):
                return None
            raise


def check_token() -> None:
    if not get_token():
        raise HubError("no_token")


def prepare(repo_id: str, kind: str, public: bool, **creation: Any) -> Any:
    """Prove the right to write, by creating the repository if need be. Returns one that existed."""
    check_id(repo_id)
    check_token()
    existing = look_up(repo_id, kind)
    with explained(repo_id, kind):
        if existing:
            HfApi().auth_check(repo_id, repo_type=kind, write=True)
        else:
            HfApi().create_repo(repo_id, repo_type=kind, private=not public, **creation)
    return existing


def commit(
    repo_id: str,
    kind: str,
    files: Mapping[str, Path | bytes],
    existing: Any,
    ours: Callable[[str], bool],
    public: bool,
) -> None:
    """Make the files that are `ours` exactly `files`. It is one commit, so all of it or none."""
    present = [file.rfilename for file in existing.siblings or []] if existing else []
    operations: list[Any] = [CommitOperationAdd(name, content) for name, content in files.items()]
    operations += [
        CommitOperationDelete(name) for name in present if ours(name) and name not in files
    ]
    with explained(repo_id, kind):
        api = HfApi()
        api.create_commit(repo_id, operations, commit_message="Upload with nlpdemo", repo_type=kind)
        if public and existing and existing.private:
            api.update_repo_settings(repo_id, private=False, repo_type=kind)


def address(repo_id: str, kind: str = "model") -> str:
    return f"{HfApi().endpoint}/{'spaces/' if kind == 'space' else ''}{repo_id}"
