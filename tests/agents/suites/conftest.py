import json

import pytest


@pytest.fixture
def suite(tmp_path):
    def write(*scenarios, games=4, **keys):
        path = tmp_path / "mine.yaml"
        path.write_text(json.dumps({"games": games, "scenarios": scenarios, **keys}))
        return path

    return write


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"
