"""What several folders of tests share."""

import pytest


@pytest.fixture
def uncorrected(monkeypatch):
    """Test every sample as a large one, which is what R does."""
    monkeypatch.setattr("glmlib.spec.CASES_PER_COEFFICIENT", 0)
