import os
import subprocess

import pytest


@pytest.fixture(scope="session")
def run_cli():
    def run(*arguments):
        command = [os.environ["VLHTRACK_CLI"], *map(str, arguments)]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    return run


@pytest.fixture(scope="session")
def scene_directory(run_cli, tmp_path_factory):
    """Three simulated sequences of four frames, one for each sensor."""
    directory = tmp_path_factory.mktemp("scenes")
    size = ["--count", 3, "--frames", 4, "--width", 160, "--height", 120]
    run_cli("simulate", "--out", directory, "--challenge", "plain", *size)
    return directory
