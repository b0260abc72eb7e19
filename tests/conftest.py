import os
import signal

import pytest

pytest.register_assert_rewrite("support")
pytest_plugins = ["support.browser"]

# Gymnasium's and PettingZoo's checks try every render mode, and must open no real window.
os.environ["SDL_VIDEODRIVER"] = "dummy"

# A shell starts a background job with Ctrl-C ignored, and some tests press it.
signal.signal(signal.SIGINT, signal.default_int_handler)
