import pytest

from seatview_training import preset, train


@pytest.fixture(scope="session")
def run(tmp_path_factory):
    """A short run on dominoes. Tests only read it."""
    folder = tmp_path_factory.mktemp("run")
    train("dominoes", folder, preset("dominoes", steps=200_000, scores=2), progress=False)
    return folder
