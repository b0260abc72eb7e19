"""Machines for the tests of Ray: network namespaces with no route out. Ray never runs elsewhere."""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

ROOT = Path(__file__).parents[2]
RAY_SITE = os.environ.get("PANDEMIC_RAY_SITE")
PATIENCE = 600
OWN_NETWORK = ["unshare", "--net", "--mount"]
OWN_USERS = ["unshare", "--map-root-user"]
TEXT = {"text": True, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
TRAIN, EVALUATE = ([sys.executable, ROOT / name] for name in ("train.py", "evaluate.py"))


class Host:
    """`folder` is its working directory. Whatever it starts is ended with it."""

    def __init__(self, stack, scratch, within):
        self._stack, self.scratch, self.folder = stack, scratch, scratch / "work"
        hold = ["sh", "-c", "ip link set lo up && echo ready && exec cat"]
        holder = subprocess.Popen([*within, *OWN_NETWORK, *hold], stdin=subprocess.PIPE, **TEXT)
        stack.enter_context(holder)
        if not holder.stdout.readline():
            pytest.skip(f"cannot make a network namespace: {holder.stderr.read()}")
        self.pid = holder.pid
        self._enter = ["nsenter", f"--target={self.pid}", "--user", "--preserve-credentials"]

    def start(self, *command, **options):
        inside = [*self._enter, "--net", "--mount", "env", f"--chdir={self.folder}"]
        words = [*inside, *map(str, command)]
        process = subprocess.Popen(words, env=_environment(self.scratch), **TEXT | options)
        self._stack.callback(_end, process)
        return process

    def run(self, *command, expect=0):
        process = self.start(*command)
        out, errors = process.communicate(timeout=PATIENCE)
        assert process.returncode == expect, out + errors
        return out, errors

    def refused(self, *command):
        """The one line of complaint that a mistaken command ends with."""
        _, errors = self.run(*command, expect=1)
        assert len(errors.splitlines()) == 1, errors
        return errors

    def call(self, function):
        """Run a test module's function here."""
        return self.run(*calling(function))

    def processes(self):
        """The command lines of all that runs here, besides what holds the namespace open."""
        network, found = Path(f"/proc/{self.pid}/ns/net").readlink(), []
        for folder in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                if (folder / "ns/net").readlink() == network and folder.name != str(self.pid):
                    found.append((folder / "cmdline").read_text())
        return found

    def neighbour(self, own_address, its_address):
        """Another machine on a cable to this one, with the same install and none of its files."""
        other = Host(self._stack, self.scratch, self._enter)
        other.run("mount", "-t", "tmpfs", "none", self.folder)
        other.run("mount", "-t", "tmpfs", "none", self.scratch / "tmp")
        self.run("ip", "link", "add", "cable", "type", "veth", "peer", "cable", "netns", other.pid)
        for host, address in ((self, own_address), (other, its_address)):
            host.run("ip", "address", "add", f"{address}/24", "dev", "cable")
            host.run("ip", "link", "set", "cable", "up")
        return other


@contextmanager
def lone_host():
    if not (RAY_SITE or find_spec("ray")):
        pytest.skip("needs the `ray` extra, which `make test-slow` installs")
    require("unshare", "nsenter", "ip")
    # Not under pytest's folder, whose path is too long for Ray's sockets.
    with TemporaryDirectory(dir="/tmp") as folder, ExitStack() as stack:
        for name in ("work", "home", "tmp"):
            Path(folder, name).mkdir()
        yield Host(stack, Path(folder), OWN_USERS)


def calling(function):
    """The command that runs a test module's function."""
    module = function.__module__
    return [sys.executable, "-c", f"import {module}; {module}.{function.__name__}()"]


def require(*programs):
    if missing := [name for name in programs if not shutil.which(name, path=_search_path())]:
        pytest.skip(f"needs {' and '.join(missing)}")


def traced(log):
    """The start of a command that logs each address that it or its children try to reach."""
    require("strace")
    calls = "trace=connect,sendto,sendmsg,sendmmsg"
    return ["strace", "-DDD", "-f", "--seccomp-bpf", "-qq", "-yy", "-s0", "-e", calls, "-o", log]


def contacts(log):
    """The (call, protocol, address) of each such try."""
    pattern = r'(\w+)\(\d+<(TCP|UDP).*?inet_(?:addr\(|pton\(AF_INET6, )"(?:::ffff:)?([^"]+)"'
    return set(re.findall(pattern, Path(log).read_text()))


def wait_until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def _search_path():
    ray = [f"{RAY_SITE}/bin"] if RAY_SITE else []
    return os.pathsep.join([*ray, str(Path(sys.executable).parent), os.environ["PATH"], "/sbin"])


def _environment(scratch):
    tests = [ROOT / folder for folder in ("tests", "tests/agents", "tests/agents/distributed")]
    sources = [RAY_SITE, ROOT, ROOT / "agents", *tests]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("RAY_")}
    return inherited | {
        "PATH": _search_path(),
        "PYTHONPATH": os.pathsep.join(str(folder) for folder in sources if folder),
        "PYTHONUNBUFFERED": "1",
        "HOME": str(scratch / "home"),
        "RAY_TMPDIR": str(scratch / "tmp"),
    }


def _end(process):
    process.terminate()
    try:
        process.communicate(timeout=60)
    except subprocess.TimeoutExpired:
        process.kill()
