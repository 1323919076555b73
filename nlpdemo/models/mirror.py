"""Which server gets a request. A mirror serves public downloads, and never sees a token.

Left alone, `huggingface_hub` sends everything to HF_ENDPOINT, with the user's token. So every call
to the Hub is made through a client from this module.
"""

import ipaddress
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

import httpx2
from huggingface_hub import HfApi, constants, get_session, get_token
from huggingface_hub.errors import HfHubHTTPError

from nlpdemo import settings

HUGGING_FACE = "https://huggingface.co"
NOT_VISIBLE = (401, 403, 404)  # how a server answers for what is private, or does not exist


def hub_address() -> str:
    """The Hub that the token belongs to. A server on this very machine is the user's own."""
    own = constants.ENDPOINT if _is_loopback(constants.ENDPOINT) else None
    return settings.own_hub() or own or HUGGING_FACE


def in_use() -> bool:
    return hub_address() != constants.ENDPOINT


def hub_token() -> str | None:
    """To renew a login that is about to expire, the library posts its secret to HF_ENDPOINT."""
    hooks = get_session().event_hooks["request"]
    if in_use() and _renew_at_the_hub not in hooks:
        hooks.append(_renew_at_the_hub)
    return get_token()


def hub_client(token: str | None = None) -> HfApi:
    """For all that needs a token, by default the user's: writing, and private repositories."""
    return HfApi(hub_address(), token or ((hub_token() or False) if in_use() else None))


def download_client(look_up: Callable[[HfApi], Any]) -> tuple[HfApi, Any]:
    """The client that can download a repository, and what `look_up` learnt of it with that one."""
    if constants.ENDPOINT != HUGGING_FACE:
        # Xet fetches from Hugging Face's own storage, which is what a mirror's user cannot reach.
        constants.HF_HUB_DISABLE_XET = True
    if (settings.own_hub() or HUGGING_FACE) == constants.ENDPOINT:
        return hub_client(), look_up(hub_client())

    anonymous, refusal = HfApi(constants.ENDPOINT, token=False), None
    try:
        info = look_up(anonymous)
        if not ((info.private or info.gated) and hub_token()):
            return anonymous, info
    except HfHubHTTPError as error:
        if error.response.status_code not in NOT_VISIBLE or not hub_token():
            raise
        refusal = error
    try:
        return hub_client(), look_up(hub_client())
    except httpx2.TransportError as error:  # where the Hub is blocked, a typo is still a typo
        raise refusal or error from None


def _renew_at_the_hub(request: httpx2.Request) -> None:
    if request.url == f"{constants.ENDPOINT}/oauth/token":
        request.url = httpx2.URL(f"{hub_address()}/oauth/token")
        request.headers["Host"] = request.url.netloc.decode()


def _is_loopback(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
