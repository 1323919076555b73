"""A run can be stopped, killed, resumed or spread over processes, and overwrites nothing."""

import math
import os
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
import transformers

from finetune import language_model, sentiment, vectors
from nlpdemo import api
from nlpdemo.errors import InputError
from nlpdemo.models.folder import model_files, read_manifest

LSTM = "--model lstm --language en --data reviews.csv --no-test --batch-rows 16 --epochs 3"


def run(script, flags):
    script.main(flags.split())


def weights(folder):
    return next(Path(folder).glob("*.safetensors")).read_bytes()


def interrupt_at(step, patch):
    training_step = transformers.Trainer.training_step

    def interrupted(trainer, *args, **kwargs):
        if trainer.state.global_step == step:
            signal.raise_signal(signal.SIGINT)
        return training_step(trainer, *args, **kwargs)

    patch.setattr(transformers.Trainer, "training_step", interrupted)


@pytest.mark.parametrize("model", ["", "--method lora", "--method full"])
def test_ctrl_c_saves_that_very_step_and_resumes_to_the_same_weights(monkeypatch, tiny_bert, model):
    flags = f"{LSTM} --model bert --base-model {tiny_bert} {model}" if model else LSTM
    run(sentiment, f"{flags} --output whole")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt_at(4, patch)
        run(sentiment, f"{flags} --output parts")
    assert Path("parts.checkpoints/checkpoint-5/complete").exists() and not Path("parts").exists()
    Path("parts.checkpoints/checkpoint-999").mkdir()  # as a kill in mid-save leaves it

    with pytest.raises(InputError, match="Pass --resume"):
        run(sentiment, f"{flags} --output parts")
    with pytest.raises(InputError, match="other values for: seed"):
        run(sentiment, f"{flags} --output parts --resume --seed 1")
    run(sentiment, f"{flags} --output parts --resume")
    assert weights("parts") == weights("whole") and not Path("parts.checkpoints").exists()


def test_a_small_gpt2_resumes_to_the_same_weights(monkeypatch):
    flags = "--model gpt2 --language en --data reviews.csv --max-samples 50 --no-test --epochs 4"
    run(language_model, f"{flags} --output whole")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt_at(1, patch)
        run(language_model, f"{flags} --output parts")
    run(language_model, f"{flags} --output parts --resume")
    assert weights("parts") == weights("whole")


def test_a_killed_run_resumes_to_the_same_weights():
    command = [sys.executable, "-m", "finetune.sentiment", *LSTM.split(), "--output", "parts"]
    with subprocess.Popen(command) as process:
        while process.poll() is None and not any(Path().glob("parts.checkpoints/*/complete")):
            time.sleep(0.01)
        process.kill()
    assert not Path("parts").exists()
    run(sentiment, f"{LSTM} --output parts --resume")
    run(sentiment, f"{LSTM} --output whole")
    assert weights("parts") == weights("whole")


def test_a_run_is_not_resumed_on_other_rows(monkeypatch):
    with pytest.raises(KeyboardInterrupt):
        interrupt_at(1, monkeypatch)
        run(sentiment, f"{LSTM} --output out")
    with Path("reviews.csv").open("a") as file:
        file.write("\none more,1")
    with pytest.raises(InputError, match="content of the data"):
        run(sentiment, f"{LSTM} --output out --resume")


VECTORS = "--language en --data reviews.csv --dimensions 8 --no-test --output"


def test_vectors_resume_to_the_same_weights(monkeypatch):
    run(vectors, f"{VECTORS} whole")
    outcomes = iter([None, None, KeyboardInterrupt])

    def interrupt(*_):
        if error := next(outcomes):
            raise error

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(vectors.vector_validation, "agreement", interrupt)
        run(vectors, f"{VECTORS} parts")
    run(vectors, f"{VECTORS} parts --resume")
    assert weights("parts") == weights("whole")


def test_a_model_is_replaced_only_when_asked_and_only_by_a_finished_one(monkeypatch):
    run(vectors, f"{VECTORS} out")
    Path("out/notes.txt").write_text("mine")
    before = weights("out")
    with pytest.raises(InputError, match="pass --overwrite"):
        run(sentiment, f"{LSTM} --output out")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        interrupt_at(1, patch)
        run(sentiment, f"{LSTM} --output out --overwrite")
    with pytest.raises(InputError, match="pass --overwrite"):
        run(sentiment, f"{LSTM} --output out --resume")
    assert weights("out") == before
    run(sentiment, f"{LSTM} --output out --resume --overwrite")
    assert api.sentiment("good", "out").label == "positive" and Path("out/notes.txt").exists()


def test_a_folder_of_other_things_is_never_overwritten():
    with pytest.raises(InputError, match="not a model folder"):
        run(vectors, f"{VECTORS} . --overwrite")


def test_two_processes_share_the_work_and_one_writes_and_pushes(hub, tiny_bert, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    monkeypatch.setenv("GLOO_SOCKET_IFNAME", "lo" if sys.platform == "linux" else "lo0")
    flags = f"--model bert --language en --data reviews.csv --base-model {tiny_bert} --merge"
    flags += " --epochs 8 --learning-rate 0.01"
    torchrun = (
        f"torch.distributed.run --nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port}"
    )
    command = f"-m {torchrun} -m finetune.sentiment {flags} --output two --push-to-hub me/two --yes"
    printed = subprocess.check_output([sys.executable, *command.split()], text=True, timeout=300)

    assert (printed.count("Saved the model"), printed.count("Pushed")) == (1, 1)
    assert hub.requests.count("POST /api/repos/create") == 1
    pushed = hub.repositories["model", "me/two"]
    assert pushed.commits == 1 and pushed.files.keys() == model_files(Path("two")).keys()
    assert [api.sentiment(x, "me/two").label for x in ("good 1", "bad 2")] == [
        "positive",
        "negative",
    ]
    assert (
        read_manifest(Path("two"))
        .training["command"]
        .startswith("torchrun --nproc-per-node 2 -m finetune.sentiment --model bert")
    )
    run(sentiment, f"{flags} --output one --no-test")
    one, two = (read_manifest(Path(f)).training["validation_loss"][-1][0] for f in ("one", "two"))
    assert two == 8 * math.ceil(one / 8 / 2)  # each epoch's batches were dealt between the two


def test_a_cards_command_makes_the_same_model_in_another_shell(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    clean = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    run(vectors, f"{VECTORS} own")
    monkeypatch.setenv("NLPDEMO_MODEL_VECTORS_EN", str(Path("own").rename("my vectors").resolve()))
    monkeypatch.setenv("NLPDEMO_MODEL_NER_BERT_ZH", "me/unrelated-secret")
    monkeypatch.setenv("NLPDEMO_PASSWORD", "secret")
    monkeypatch.setenv("HF_TOKEN", "hf_secret")
    run(sentiment, f"{LSTM} --data={tmp_path}/reviews.csv --output out --overwrite")

    card = Path("out").rename("first").joinpath("README.md").read_text("utf-8")
    assert "secret" not in card and str(tmp_path) not in card
    command = card.partition("## Training")[2].split("```")[1]
    subprocess.run(command, shell=True, env=clean, check=True)
    assert weights("out") == weights("first")


def test_a_setting_is_in_the_command_only_if_the_run_read_it(monkeypatch, tiny_bert):
    monkeypatch.setenv("NLPDEMO_MODEL_BERT_EN", str(tiny_bert))
    flags = "--model bert --language en --data reviews.csv --no-test --epochs 1 --output"
    run(sentiment, f"{flags} set")
    run(sentiment, f"{flags} given --base-model {tiny_bert}")
    first, second = (read_manifest(Path(x)).training["command"] for x in ("set", "given"))
    assert first == f"NLPDEMO_MODEL_BERT_EN={tiny_bert} python -m finetune.sentiment {flags} set"
    assert second.startswith("python -m")


def test_a_card_says_that_a_local_copy_was_read_but_not_where(monkeypatch, tmp_path):
    Path("copies/wiki-en").mkdir(parents=True)
    Path("copies/wiki-en/train.txt").write_text("\n".join(f"good {i} bad" for i in range(400)))
    monkeypatch.setenv("NLPDEMO_DATA_DIR", str(tmp_path / "copies"))
    run(vectors, f"{VECTORS} out --data wiki-en")
    card = Path("out/README.md").read_text("utf-8")
    assert "local copies of `wiki-en`" in card and str(tmp_path) not in card
