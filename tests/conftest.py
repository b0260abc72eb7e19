import os

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["support.browser"]

# Gymnasium's and PettingZoo's checks try every render mode, and must open no real window.
os.environ["SDL_VIDEODRIVER"] = "dummy"
