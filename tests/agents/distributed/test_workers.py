"""What spreading work over machines needs, as far as it can be tested without Ray."""

import importlib
import os
import pickle
import shutil
import socket
import sys
import threading
import time
from pathlib import Path

import pytest

from pandemic_agents.distributed.cluster import address
from pandemic_agents.distributed.cluster.sources import own_modules
from pandemic_agents.distributed.workers import spread
from pandemic_agents.errors import ClusterError, RunError
from pandemic_agents.evaluation.match import Match
from pandemic_agents.evaluation.play import play_games
from pandemic_agents.settings.setups import Setup


@pytest.mark.parametrize(
    "words",
    [
        ["evaluate", "--agent", "random", "--ray", "local"],
        ["train", "--ray", "local"],
        ["train", "--config", "rllib"],
    ],
)
def test_without_ray_the_message_has_the_command_that_installs_it(refused, monkeypatch, words):
    monkeypatch.setitem(sys.modules, "ray", None)
    extras = "train,ray" if "rllib" in words else "ray"
    assert f'pip install "pandemic-env[{extras}]"' in refused(*words)
    assert not Path("runs").exists()


def test_a_worker_that_dies_while_jobs_are_handed_out_is_reported():
    class Trickle(list):
        def __iter__(self):
            for job in super().__iter__():
                yield job
                time.sleep(0.2)

    assert list(spread(abs, [-1, -2], 2)) == [1, 2]  # The workers are now up, and die at once.
    with pytest.raises(RunError, match="a worker died"):
        list(spread(os._exit, Trickle([1] * 4), 2))


def test_a_portable_match_needs_none_of_its_files(finished_run, tmp_path):
    run, box = shutil.copytree(finished_run, tmp_path / "run"), tmp_path / "box.yaml"
    box.write_text("awards:\n  first_cure: {prestige: 9}\n")
    match = Match.arrange(Setup(options={"mix": ["team", "solo"], "components": box}), run)
    rows, sent = list(play_games(match, [1, 2, 3])), pickle.dumps(match.portable())
    shutil.rmtree(run)
    box.unlink()
    assert list(play_games(pickle.loads(sent), [1, 2, 3])) == rows
    assert rows[0].options.components.awards["first_cure"].prestige == 9


def test_only_the_modules_imported_from_the_working_directory_are_sent(tmp_path, monkeypatch):
    (tmp_path / "sent_package").mkdir()
    (tmp_path / "sent_package/inner.py").write_text("import sent_helper\n")
    (tmp_path / "sent_helper.py").touch()
    (tmp_path / "private_notes.py").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "argv", ["script.py"])
    importlib.import_module("sent_package.inner")
    assert [Path(place).name for place in own_modules()] == ["sent_helper.py", "sent_package"]


@pytest.mark.parametrize("text", ["locl", "", "ray://head:10001", "head:port", "head:99999", ":1"])
def test_an_address_is_a_host_and_a_port(text):
    with pytest.raises(ClusterError, match="HOST:PORT"):
        address.reachable(text)


@pytest.mark.parametrize(
    ("kind", "cause"),
    [("closed", "refused"), ("silent", "nothing came"), ("web", "something else")],
)
def test_an_address_where_no_ray_answers_is_named(monkeypatch, kind, cause):
    def answer_as_a_web_server():
        with server.accept()[0] as connection:
            connection.recv(100)
            connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")

    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        if kind != "closed":
            server.listen()
        if kind == "silent":
            monkeypatch.setattr(address, "SECONDS_TO_ANSWER", 0.05)
        if kind == "web":
            threading.Thread(target=answer_as_a_web_server).start()
        place = f"127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(ClusterError, match=f"no Ray cluster answers at {place}: .*{cause}"):
            address.reachable(place)
