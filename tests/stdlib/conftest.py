import numpy as np
import pytest


@pytest.fixture(autouse=True)
def _references_may_overflow():
    with np.errstate(all="ignore"):
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(1)
