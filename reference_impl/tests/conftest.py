import pytest

from logitcheck_reference import exact, numeric


@pytest.fixture(params=[exact, numeric], ids=["exact", "numeric"])
def path(request):
    """Each of the two arithmetics, which offer the same names."""
    return request.param
