"""No library reports to its maker, whichever way the package is entered."""

import json
import os
import subprocess
import sys
from unittest import mock

import onnxruntime
import pytest

from nlpdemo import telemetry

# ONNX Runtime reads its switch as it loads, so the hook stops a load that comes too early.
ENTER = """import json, os, sys
def watch(event, details):
    if event == "import" and details[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
    assert event != "socket.getaddrinfo", details
sys.addaudithook(watch)
{entry}
import datasets, hf_xet, huggingface_hub.constants, onnxruntime
print(json.dumps([
    not huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY,
    hf_xet.XetConfig().get("telemetry.enabled"),
    datasets.config.HF_UPDATE_DOWNLOAD_COUNTS,
]))"""


@pytest.fixture
def unset(monkeypatch):
    for name in telemetry._SWITCHES:
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    "entry",
    [
        "import nlpdemo.models.engines.graph",
        "import finetune.sentiment",  # which imports `transformers` first
        "import datasets; from nlpdemo import api",
    ],
)
def test_every_library_has_its_reports_off(unset, entry):
    printed = subprocess.check_output([sys.executable, "-c", ENTER.format(entry=entry)])
    assert json.loads(printed) == [False, False, False]


def test_a_runtime_that_was_loaded_first_is_told_to_stop(unset, monkeypatch):

    monkeypatch.setattr(onnxruntime, "disable_telemetry_events", stop := mock.Mock())
    telemetry.turn_off()
    stop.assert_called_once()


def test_an_operators_choice_stands_but_an_empty_variable_is_none(unset, monkeypatch):
    monkeypatch.setenv("GRADIO_ANALYTICS_ENABLED", "True")
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "")
    telemetry.turn_off()
    assert os.environ["GRADIO_ANALYTICS_ENABLED"] == "True"
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
