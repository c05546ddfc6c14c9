"""Paint the pictures on the starter scenes' buttons: `python docs/make_starter_pictures.py`."""

from PIL import Image

from core_models.catalog import asset
from core_models.landscape.pipeline import Landscaper
from desktop_app.projects.starters import STARTERS

if __name__ == "__main__":
    landscaper = Landscaper()
    for name, starter in STARTERS.items():
        picture = Image.fromarray(landscaper.render(starter.scene()))
        picture.thumbnail((1200, 300), Image.Resampling.LANCZOS)
        picture.save(asset("samples", f"{name}.jpg"), quality=82)
