import pytest
from playing import BOARD, DICE


@pytest.fixture(params=[BOARD, DICE], ids=lambda kit: kit.name)
def kit(request):
    """A test that takes it runs for both games."""
    return request.param
