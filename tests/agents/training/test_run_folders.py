"""A run deletes and replaces only its own files."""

import shutil
from pathlib import Path

import pytest
from agent_examples import TINY_RUN

from pandemic_agents.checkpoints import tensors
from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.checkpoints.record import read_record
from pandemic_agents.errors import RunError
from pandemic_agents.training import trainer
from pandemic_agents.training.trainer import Run

USERS_TENSORS = ("tensors-mine.safetensors", "tensors-0123456789abcdef.safetensors")


class Killed(BaseException):
    pass


def tensor_files(folder):
    return {path.name for path in folder.glob("*.safetensors")}


def save_other_weights(run):
    next(run.network.parameters()).data += 1
    run.save()


def kill_after_writing_tensors(patch):
    write = tensors.write_atomically

    def write_and_die(*arguments):
        write(*arguments)
        raise Killed

    patch.setattr(tensors, "write_atomically", write_and_die)


@pytest.fixture(scope="module")
def config():
    return load_config(settings=TINY_RUN)


def test_a_save_deletes_its_earlier_tensors_and_no_others(config, finished_run, tmp_path):
    run = Run.start(config, tmp_path)
    for name in USERS_TENSORS:
        (tmp_path / name).write_text("mine")
    another_runs = Path(shutil.copy(next(finished_run.glob("*.safetensors")), tmp_path)).name
    save_other_weights(run)
    assert tensor_files(tmp_path) == {*USERS_TENSORS, another_runs, run.record.tensors_file}


@pytest.mark.parametrize("name", [*USERS_TENSORS, "notes.txt", ".lock"])
@pytest.mark.parametrize("kind", ["default", "league"])
def test_a_folder_with_one_of_the_users_files_is_not_empty(refused, tmp_path, name, kind):
    (folder := tmp_path / "mine").mkdir()
    (folder / name).write_text("mine")
    assert "new or empty folder" in refused("train", "--config", kind, "--out", folder)
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [(name, "mine")]


def test_a_run_killed_during_its_first_checkpoint_can_start_again(config, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        kill_after_writing_tensors(patch)
        with pytest.raises(Killed):
            Run.start(config, tmp_path)
    assert len(tensor_files(tmp_path)) == 1
    run = Run.start(config.model_copy(update={"seed": 1}), tmp_path)
    assert tensor_files(tmp_path) == {run.record.tensors_file}


def test_a_kill_during_a_later_checkpoint_leaves_the_last_one(config, tmp_path, monkeypatch):
    run = Run.start(config, tmp_path)
    before = read_record(tmp_path)
    with monkeypatch.context() as patch:
        kill_after_writing_tensors(patch)
        with pytest.raises(Killed):
            save_other_weights(run)
    resumed = Run.resume(tmp_path)
    assert resumed.record == before
    resumed.save()
    assert tensor_files(tmp_path) == {before.tensors_file}


def test_of_two_commands_that_start_in_one_folder_the_later_is_refused(
    config, tmp_path, monkeypatch
):
    def start_another_meanwhile(own):
        monkeypatch.undo()
        Run.start(config.model_copy(update={"seed": 1}), tmp_path)
        return own

    monkeypatch.setattr(trainer, "checked", start_another_meanwhile)
    with pytest.raises(RunError, match="in use"):
        Run.start(config, tmp_path)
    assert read_record(tmp_path).config.seed == 1


def test_resuming_does_not_replace_a_file_that_is_no_evaluation(finished_run, refused):
    folder = shutil.copytree(finished_run, Path("run"))
    (folder / "evaluation.json").write_text('{"my": "notes"}')
    assert "move it away" in refused("train", "--resume", "--out", folder)
    assert (folder / "evaluation.json").read_text() == '{"my": "notes"}'
