"""Serving a class from the instructor's own computer."""

import ipaddress
import secrets
import socket
from collections.abc import Callable
from urllib.parse import urlsplit

import psutil
import segno

_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vEthernet", "utun", "tun", "bridge")

_served: list[str] = []  # the page's addresses on the room's network, the likeliest first


def addresses() -> list[str]:
    """This computer's, on each network that it is on. Those of virtual ones come last."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.startswith(_VIRTUAL), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: pair[0])
    return [
        str(address) for _, address in found if not (address.is_loopback or address.is_link_local)
    ]


def announce(port: int, locked: bool) -> None:
    _served[:] = [f"http://{address}:{port}/" for address in addresses()]
    if not _served:
        print("This computer is on no network, so only it can open the page.")
        return
    segno.make_qr(_served[0]).terminal(compact=True)
    print(f"The class can open {' or '.join(_served)}")
    print("They sign in with any name, and the password." if locked else "It needs no password.")


def is_local(address: str) -> bool:
    return urlsplit(address).hostname in ("localhost", "127.0.0.1", "0.0.0.0", "::1")


def for_others(address: str) -> str:
    """The instructor may have the page open as localhost, which is no use to a student."""
    return _served[0] if _served and is_local(address) else address


def door(password: str) -> Callable[[str, str], bool]:
    return lambda _, given: secrets.compare_digest(given.encode(), password.encode())
