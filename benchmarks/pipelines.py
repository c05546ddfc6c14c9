"""The photo pipelines through the Python API, beside their peers."""

from collections.abc import Iterator
from functools import partial

from benchmarks import peers
from benchmarks.inputs import dusty, portrait
from benchmarks.measuring import Row, Setting, faster, medians, seconds, within
from core_models.damage.masks import DamageSettings, mask
from core_models.imaging import Picture
from desktop_app.runtime.engines import Engines


def colorized_portrait(setting: Setting) -> Iterator[Row]:
    colorizer = Engines(setting.device).colorizer(None)
    photos = (Picture(portrait(1000, 1000, seed)) for seed in range(6))  # It remembers the last photo.
    (ours,) = medians(5, lambda: seconds(partial(colorizer.colorize, next(photos))))
    yield faster("Colorizing a 1 MP portrait", ours, *peers.ddcolor_tiny(setting.device), 2)


def cleaned_scan(setting: Setting) -> Iterator[Row]:
    engines = Engines(setting.device)
    small, large = Picture(dusty(portrait(1900, 1263), 200)), Picture(dusty(portrait(6000, 4000), 2000))
    (tenth,) = medians(1, partial(seconds, partial(clean, engines, small)))
    ours = seconds(partial(clean, engines, large))
    yield within("Cleaning 2,000 specks from 24 MP, for each megapixel", ours / 24, *peers.lama(setting.device), 0.25)
    yield within("The same, in all", ours, "200 specks on 2.4 MP", tenth, 13)


def clean(engines: Engines, picture: Picture) -> Picture:
    finder = engines.damage_finder()
    return finder.clean(picture, mask(finder.find(picture), DamageSettings()), engines.repairer(None))
