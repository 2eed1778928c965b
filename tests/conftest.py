import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import ruledsl
from ruledsl.cli.main import main

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=5_000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    os.environ["RULEDSL_CACHE"] = str(tmp_path_factory.mktemp("cache"))


def pytest_report_header():
    return f"ruledsl: {'compiled' if ruledsl.IS_COMPILED else 'uncompiled'} engine in {Path(ruledsl.__file__).parent}"


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs the command in an empty folder. An exception that would be a traceback fails the test."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, stdin=None):
        return CliRunner().invoke(main, [str(each) for each in arguments], input=stdin, catch_exceptions=False)

    return invoke
