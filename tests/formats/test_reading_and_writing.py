"""Files are written through links and into pipes, and read with only the memory that they need."""

import os
import stat
import tracemalloc

import pytest

from pandemic_agents.errors import ConfigError
from pandemic_agents.output.files import prepare_output
from pandemic_env import FileFormatError, Game
from pandemic_env.formats.files import check_version, read_bytes, write_atomically


@pytest.mark.parametrize("exists", [True, False])
def test_a_save_is_written_through_a_link(exists, tmp_path):
    (tmp_path / "store").mkdir()
    link, target = tmp_path / "latest.json", tmp_path / "store/game.json"
    if exists:
        Game.new(seed=1).save(target)
    link.symlink_to("store/game.json")
    Game.new(seed=2).save(link)
    assert link.is_symlink()
    assert Game.load(target).seed == 2


def test_a_loop_of_links_is_not_replaced(tmp_path):
    (link := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="loop"):
        write_atomically(link, b"new")
    assert link.is_symlink()


def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_atomically(pipe, b"result")
        assert reader.read() == b"result"
    assert pipe.is_fifo()


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (file := tmp_path / "private.json").touch(0o600)
    write_atomically(file, b"new")
    assert (file.read_bytes(), stat.S_IMODE(file.stat().st_mode)) == (b"new", 0o600)


def test_reading_asks_for_the_memory_of_the_file_and_not_of_the_limit(tmp_path):
    (file := tmp_path / "weights").write_bytes(content := bytes(range(256)) * 4096)
    tracemalloc.start()
    try:
        read = read_bytes(file, 4_000_000_000)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert read == content
    assert peak < 3 * len(content)


def test_the_limit_holds_to_the_byte_and_for_a_device_with_no_end(tmp_path):
    (file := tmp_path / "ten").write_bytes(b"0123456789")
    assert read_bytes(file, 10) == b"0123456789"
    for path, limit in [(file, 9), ("/dev/zero", 200_000)]:
        with pytest.raises(FileFormatError, match=f"over {limit:,} bytes"):
            read_bytes(path, limit)


@pytest.mark.parametrize("version", [0, 3, "two", None])
def test_every_version_up_to_the_known_one_is_read_and_no_other(version):
    for data in ({}, {"version": 1}, {"Version": "2"}):
        check_version(data, 2, "file")
    with pytest.raises(FileFormatError, match="reads version 2 and earlier"):
        check_version({"version": version}, 2, "file")


def prepare(path):
    prepare_output(path, "--out", "a result", lambda content: content.decode() == "ours")


def test_an_output_may_be_new_empty_or_an_earlier_result(tmp_path):
    prepare(file := tmp_path / "new/folder/result")
    assert list(file.parent.iterdir()) == []
    for content in ("", "ours"):
        file.write_text(content)
        prepare(file)
        assert file.read_text() == content


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes", "is not a result"),
        ("binary", "is not a result"),
        ("link", "is not a result"),
        (".", "is a folder"),
        ("notes/result", "can't write"),
    ],
)
def test_any_other_output_is_refused(name, cause, tmp_path):
    (tmp_path / "notes").write_text("mine")
    (tmp_path / "binary").write_bytes(b"\xff")
    (tmp_path / "link").symlink_to("notes")
    with pytest.raises(ConfigError, match=cause):
        prepare(tmp_path / name)


def test_writing_to_redirected_output_keeps_what_is_printed_before_and_after(capfd):
    """Here `capfd` sends standard output to a plain file, as `> file` does."""
    os.write(1, b"before ")
    write_atomically("/dev/stdout", b"the result")
    os.write(1, b" after")
    assert capfd.readouterr().out == "before the result after"
