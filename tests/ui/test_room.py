import socket
from types import SimpleNamespace

import httpx
import pytest

from nlpdemo import cli
from nlpdemo.ui import shell, warm_up
from nlpdemo.ui.classroom import room


@pytest.fixture
def networks(monkeypatch):
    found = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "wlan0": "192.168.1.20",
        "eth0": "10.0.0.2",
    }
    entries = {k: [SimpleNamespace(family=socket.AF_INET, address=v)] for k, v in found.items()}
    states = {name: SimpleNamespace(isup=name != "eth0") for name in found}
    monkeypatch.setattr(room.psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(room.psutil, "net_if_stats", lambda: states)
    monkeypatch.setattr(room, "_served", [])


def test_the_rooms_address_and_code_are_printed_and_go_into_links(networks, capsys):
    assert room.for_others("http://localhost:7860/") == "http://localhost:7860/"
    room.announce(7860, locked=False)
    printed = capsys.readouterr().out
    assert "open http://192.168.1.20:7860/ or http://172.17.0.1:7860/" in printed and "█" in printed
    assert room.for_others("http://localhost:7860/") == "http://192.168.1.20:7860/"
    assert room.for_others("https://demo.example/") == "https://demo.example/"


def test_a_password_guards_the_page_and_its_api(networks, monkeypatch):
    served = []

    def on_loopback(demo, host, port, for_room):
        served.append((demo, for_room))
        launch(demo, "127.0.0.1", port, wait=False, for_room=for_room)

    launch = shell.launch
    monkeypatch.setattr(shell, "launch", on_loopback)
    monkeypatch.setattr(warm_up, "start", lambda: None)
    cli.main(["--room", "--password", "芝麻 open"])
    ((demo, for_room),) = served
    try:
        with httpx.Client(base_url=demo.local_url) as client:

            def answers():
                call = client.post("/gradio_api/call/tokenize", json={"data": ["a"]})
                return {client.get("/config").status_code, call.status_code}

            client.post("/login", data={"username": "ann", "password": "wrong"})
            assert for_room and answers() == {401}
            client.post("/login", data={"username": "ann", "password": "芝麻 open"})
            assert answers() == {200}
    finally:
        demo.close()


@pytest.mark.parametrize(
    "flags", [["--password", ""], ["--password", "x", "deploy", "a/b"], ["--room", "--host", "x"]]
)
def test_a_flag_that_would_not_do_what_it_says_is_refused(flags):
    with pytest.raises(SystemExit, match="2"):
        cli.main(flags)
