import os

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=25, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def colorizer():
    from core_models.colorize.pipeline import Colorizer

    return Colorizer(device="cpu")


@pytest.fixture(scope="session")
def repairer():
    from core_models.repair.pipeline import Repairer

    return Repairer(device="cpu")


@pytest.fixture(scope="session")
def landscaper():
    from core_models.landscape.pipeline import Landscaper

    return Landscaper(device="cpu")
