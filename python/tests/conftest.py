"""Runs each test that takes `place` on every array library and device, or skips it."""

import os

import pytest
from hypothesis import HealthCheck, settings
from places import PLACES, Place

settings.register_profile(
    "parprim",
    max_examples=int(os.environ.get("PARPRIM_TEST_EXAMPLES", "100")),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("parprim")


@pytest.fixture(scope="session", params=PLACES)
def place(request: pytest.FixtureRequest) -> Place:
    return Place(request.param)


@pytest.fixture(scope="session", params=["torch-gpu", "cupy"])
def gpu(request: pytest.FixtureRequest) -> Place:
    return Place(request.param)


@pytest.fixture(scope="session", params=["torch-cpu", "torch-gpu"])
def tensors(request: pytest.FixtureRequest) -> Place:
    return Place(request.param)
