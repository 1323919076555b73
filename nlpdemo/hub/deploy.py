"""`nlpdemo deploy`: create or update a Space, with the operator's choice of models."""

import os
import shlex
from pathlib import Path
from typing import Any

from nlpdemo import settings
from nlpdemo.errors import HubError, InputError, ModelError
from nlpdemo.hub import repositories
from nlpdemo.hub.repositories import PACKAGES
from nlpdemo.hub.space_files import space_files
from nlpdemo.models import mirror, store
from nlpdemo.models.catalog import CATALOG, task_of
from nlpdemo.models.download import download
from nlpdemo.models.folder import BILINGUAL, MANIFEST, read_manifest
from nlpdemo.models.tasks import WrongTask

READ_TOKEN = "NLPDEMO_SPACE_TOKEN"  # never the token that deploys, which can also write


def deploy(space: str, hardware: str | None, public: bool, dry_run: bool) -> None:
    repositories.check_id(space)
    files, variables = space_files(), _model_variables()
    if dry_run:
        _describe(space, files, variables, hardware, public)
        return
    repositories.check_token()
    api, read_token = mirror.hub_client(), os.environ.get(READ_TOKEN)
    for key in CATALOG:
        if model := variables.get(settings.model_variable(key)):
            _check_model(key, model, space, read_token)
    existing = repositories.prepare(
        space, "space", public, space_sdk="gradio", space_hardware=hardware
    )
    with repositories.explained(space, "space"):
        if existing and hardware:
            api.request_space_hardware(space, hardware)  # type: ignore[arg-type]
        if read_token:
            api.add_space_secret(space, "HF_TOKEN", read_token)
        earlier = (
            {k: v.value for k, v in api.get_space_variables(space).items()} if existing else {}
        )
        for name, value in variables.items():
            if value and value != earlier.get(name):
                api.add_space_variable(space, name, value)
            elif not value and name in earlier:
                api.delete_space_variable(space, name)
    if PACKAGES in repositories.file_names(existing):  # its owner may have added to it
        del files[PACKAGES]
    repositories.commit(space, "space", files, existing, public)
    for name, value in (earlier | variables).items():
        if value and name.startswith(settings.MODEL_PREFIX):
            print(f"The Space has {name}={value}")
    visibility = "public" if public or (existing and not existing.private) else "private"
    print(f"Deployed, {visibility}: {repositories.address(space, 'space')}")
    print("The Space now builds, which takes some minutes.")


def _model_variables() -> dict[str, str]:
    variables = settings.model_variables()
    for name, value in variables.items():
        if value and (entry := store.entry_for(value)) is None:
            raise ModelError("bad_model_setting", variable=name)
        if value and entry and entry.folder:
            raise InputError("folder_on_space", variable=name, folder=shlex.quote(value))
    return variables


def _check_model(key: str, model: str, space: str, read_token: str | None) -> None:
    """What can be known without its weights is better said now than after the Space has built."""
    if MANIFEST not in repositories.file_names(_readable(model, space, read_token)):
        return
    folder = download(model, (MANIFEST,), mirror.hub_client())
    manifest = store.load(store.folder_entry(folder), read_manifest)
    if manifest is None or (task := task_of(key)) is None:
        return
    if manifest.task != task.name:
        raise WrongTask(task, name=model)
    if manifest.language not in (key[-2:], BILINGUAL):
        raise ModelError("wrong_model_language", name=model, key=key, language=manifest.language)
    if manifest.architecture in store.NEED_A_BASE:
        _readable(manifest.config["base_model"], space, read_token)


def _readable(model: str, space: str, read_token: str | None) -> Any:
    """The Space must be able to download the model, and it does not have our token."""
    if (info := repositories.look_up(model)) is None:
        raise ModelError("model_not_found", name=model)
    if not (info.private or info.gated):
        return info
    if read_token:
        if repositories.look_up(model, token=read_token) is None:
            raise HubError("space_token_cannot_read", name=model)
        return info
    with repositories.explained(space, "space"):
        exists = repositories.look_up(space, "space")
        if not exists or "HF_TOKEN" not in mirror.hub_client().get_space_secrets(space):
            raise HubError("private_model_on_space", name=model)
    return info


def _describe(
    space: str,
    files: dict[str, Path | bytes],
    variables: dict[str, str],
    hardware: str | None,
    public: bool,
) -> None:
    sizes = {k: len(v) if isinstance(v, bytes) else v.stat().st_size for k, v in files.items()}
    for name, size in sizes.items():
        print(f"{size:>12,}  {name}")
    print(f"Would upload these {len(sizes)} files ({sum(sizes.values()) / 1e6:.1f} MB) to {space}.")
    print(f"Hub: {mirror.hub_address()}")
    print(f"Visibility: {'public' if public else 'as it is, or private if the Space is new'}")
    print(f"Hardware: {hardware or 'as it is, or cpu-basic if the Space is new'}")
    for name, value in variables.items():
        print(f"Variable: {name}={value}" if value else f"Variable to remove: {name}")
    if os.environ.get(READ_TOKEN):
        print(f"Secret: HF_TOKEN, from {READ_TOKEN}")
