"""The compiled writer uses a 64-byte store where one fits, and a loop elsewhere."""

import pytest

from pandemic_env.core.bits import set_of
from pandemic_env.core.writer import Writer


@pytest.mark.parametrize("first", [0, 5, 36, 37, 38])
def test_a_set_changes_only_its_members_bytes_wherever_it_lies(first):
    out = Writer(100)
    for index in range(100):
        out.put(index, 9)
    members = [0, 7, 8, 33, 61]
    out.put_set(first, set_of(members), 200)
    assert list(out.written()) == [200 if at - first in members else 9 for at in range(100)]


def test_a_member_beyond_the_end_is_an_error():
    with pytest.raises(IndexError):
        Writer(100).put_set(40, set_of([60]))
