import cv2
import pytest
from skimage import data

from tests.pictures import portrait, saved


@pytest.fixture(scope="session")
def photos(tmp_path_factory):
    """Two classes, and a photo with none."""
    folder = tmp_path_factory.mktemp("photos")
    pictures = {"people/a": portrait(), "things/b": data.coffee(), "things/c": data.rocket(), "d": data.chelsea()}
    for name, rgb in pictures.items():
        saved(folder / f"{name}.jpg", cv2.resize(rgb, (160, 160), interpolation=cv2.INTER_AREA))
    return folder
