"""Make the before-and-after pictures of the empty photo workspaces: `python docs/make_welcome_pictures.py`."""

import numpy as np
from PIL import Image

from core_models.catalog import asset
from core_models.colorize.pipeline import Colorizer
from core_models.repair.pipeline import Repairer
from desktop_app.projects import samples

if __name__ == "__main__":
    grey, scratched = (make("sample").snapshot for make in (samples.grey_photo, samples.scratched_photo))
    mask = scratched.mask.dense()
    for name, before, after, part in (
        ("colorize", grey.source, Colorizer().colorize(grey.source), np.s_[:, :]),
        ("repair", scratched.source, Repairer().repair(scratched.source, mask), np.s_[:300, 80:380]),
    ):
        pair = [np.broadcast_to(each.pixels[part], (*each.pixels[part].shape[:2], 3)) for each in (before, after)]
        Image.fromarray(np.hstack(pair)).save(asset("samples", f"{name}.jpg"), quality=85)
