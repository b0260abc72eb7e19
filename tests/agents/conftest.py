import io

import pytest
from agent_examples import TINY_RUN
from hosts import lone_host

from pandemic_agents.cli import main


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs the command line in an empty folder. Returns its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        printed = capsys.readouterr()
        return stopped.value.code, printed.out, printed.err

    return run


@pytest.fixture
def refused(command):
    """Runs a mistaken command, and returns its one line of complaint."""

    def run(*arguments):
        code, _, errors = command(*arguments)
        assert code == 1
        assert len(errors.splitlines()) == 1
        return errors

    return run


@pytest.fixture
def typing(monkeypatch):
    """Makes these lines the standard input."""
    return lambda *lines: monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*lines, ""])))


@pytest.fixture
def play(command, typing):
    """Runs `play` with these flags until the lines run out, and returns what it showed."""

    def run(flags, *lines):
        typing(*lines)
        code, shown, errors = command("play", *flags.split())
        assert code == 0, errors
        return shown

    return run


@pytest.fixture
def host():
    """A machine of the test's own, on which Ray is installed and which has only loopback."""
    with lone_host() as machine:
        yield machine


@pytest.fixture
def one_thread():
    """Torch's threads wait for each other, which takes long while other tests use the cores."""
    from pandemic_agents.networks.policy import torch_threads

    with torch_threads(1):
        yield


@pytest.fixture
def no_charts(monkeypatch):
    """Drawing a run's curve would take most of a tiny run's time."""
    for module in ("monitor", "joint"):
        monkeypatch.setattr(f"pandemic_agents.training.{module}.draw_curve", lambda _: b"")


@pytest.fixture(scope="session")
def tiny_flags():
    return [word for setting in TINY_RUN for word in ("--set", setting)]


@pytest.fixture(scope="session")
def finished_run(tmp_path_factory, tiny_flags):
    """A run folder that tests may read but not change."""
    folder = tmp_path_factory.mktemp("runs") / "tiny"
    with pytest.raises(SystemExit) as stopped:
        main(["train", "--out", str(folder), *tiny_flags])
    assert stopped.value.code == 0
    return folder
