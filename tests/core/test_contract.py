"""What every registered model must do. A new architecture is covered as soon as it is in the registry."""

import dataclasses
import pkgutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from core_models.bounds import Bounds
from core_models.catalog import ARCHITECTURES, BUNDLED_MODELS, find_model
from core_models.colorize.hints import Hint
from core_models.colorize.pipeline import Colorizer
from core_models.colorize.settings import ColorSettings
from core_models.damage.masks import DamageSettings, mask
from core_models.damage.mender import Mender
from core_models.damage.pipeline import DamageFinder
from core_models.imaging import Picture
from core_models.landscape.pipeline import Landscaper
from core_models.landscape.settings import PaintSettings
from core_models.repair.frame import Frame
from core_models.repair.pipeline import Repairer
from core_models.runtime.weights import Network, save_weights
from core_models.settings import settings_of
from tests.pictures import chroma_of, gap, hills, lab, noise, small_photo

SMALL = {"size": 64, "frame": 64, "width": 8, "widest": 16, "spade_width": 8, "blocks": 1}


def untrained_weights(architecture, path):
    pkgutil.resolve_name(architecture.loader)  # Imports the network's class.
    (kind,) = (kind for kind in Network.__subclasses__() if getattr(kind, "architecture", "") == architecture.name)
    fields = {field.name for field in dataclasses.fields(kind.config_type)}
    torch.manual_seed(0)
    save_weights(kind(kind.config_type(**{name: SMALL[name] for name in fields & set(SMALL)})), path, {})
    return path


def check_settings(model, kind, run):
    """A setting changes the result exactly if the descriptor says so."""
    plain = run(kind())
    assert np.array_equal(run(kind()), plain)
    assert set(model.architecture.ignores) <= {field.name for field in dataclasses.fields(kind)}
    for setting in settings_of(kind):
        others = [*setting.choices, setting.high, setting.low, "#8090a0" if setting.is_color else not setting.default]
        value = next(each for each in others if each not in (None, setting.default))
        changes = not np.array_equal(run(kind(**{setting.name: value})), plain)
        assert changes == model.honors(setting.name), setting.name


def check_colorize(weights):
    colorizer, photo = Colorizer(weights, "cpu"), Picture(small_photo()[:75].astype(np.uint16) * 257)
    result = colorizer.colorize(photo, ColorSettings((Hint(48, 40, "#907060"),))).pixels
    assert (result.shape, result.dtype) == ((75, 96, 3), np.uint16)
    assert np.abs(lab(result) - lab(photo.pixels))[..., 0].max() < 0.05
    assert lab(result)[40, 48, 1:] == pytest.approx(chroma_of("#907060"), abs=6)
    assert len(set(colorizer.suggestions(photo, 48, 40))) == 6
    check_settings(colorizer.model, ColorSettings, lambda settings: colorizer.colorize(photo, settings).pixels)


def check_repair(weights):
    repairer, hole = Repairer(weights, "cpu"), np.zeros((61, 75), bool)
    hole[20:30, 25:45] = True
    for photo, faces in ((noise((61, 75, 3), np.uint16), None), (noise((61, 75, 1), np.uint8), [Frame(37, 28, 60)])):
        result = repairer.repair(Picture(photo), hole, faces).pixels
        assert result.dtype == photo.dtype and np.array_equal(result[~hole], photo[~hole])
        blanked = Picture(photo * ~hole[..., None])
        assert np.array_equal(repairer.repair(blanked, hole, faces).pixels, result), "what the hole held mattered"


def check_features(weights):
    repairer, hole = Repairer(device="cpu", feature_model=weights), np.zeros((90, 100), bool)
    hole[20:40, 20:45] = True
    photo, faces = noise((90, 100, 3), np.uint16), [Frame(50, 30, 170)]
    result = repairer.repair(Picture(photo), hole, faces).pixels
    assert np.array_equal(result[~hole], photo[~hole])
    assert np.array_equal(repairer.repair(Picture(photo * ~hole[..., None]), hole, faces).pixels, result)


def check_landscape(weights):
    landscaper, labels, part = Landscaper(weights, "cpu"), hills(120, 90), Bounds(33, 21, 90, 70)
    labels = np.vstack([np.uint8(hills(120, 100) == 1), labels])  # A farther hill, which ends in mist.
    whole = landscaper.paint(labels)
    assert (whole.shape, whole.dtype) == ((190, 120, 3), np.uint8)
    assert gap(landscaper.paint(labels, part=part), whole[part.slices]) <= 2
    assert not np.array_equal(landscaper.paint(np.zeros_like(labels)), whole)
    check_settings(landscaper.model, PaintSettings, lambda settings: landscaper.paint(labels, settings))


def check_damage(weights):
    finder, photo = DamageFinder(weights, "cpu"), small_photo()[:75].astype(np.uint16) * 257
    photo[60, 5:90:9] = photo[8:70, 12] = 65535
    found = finder.find(Picture(photo))
    assert (found.shape, found.dtype) == ((75, 96), np.uint8)
    check_settings(finder.model, DamageSettings, lambda settings: mask(found, settings))


def check_mend(weights):
    grey, hole = small_photo()[:75] / np.float32(255), np.zeros((75, 96), bool)
    grey[60, 5:90], hole[59:62, 4:91] = 1, True
    mended = Mender(weights, "cpu").mend(grey, hole)
    assert (mended.shape, mended.dtype) == (grey.shape, np.float32) and np.isfinite(mended).all()
    assert np.array_equal(mended[~hole], grey[~hole]) and not np.array_equal(mended, grey)


CHECKS = {
    "mend": check_mend,
    "features": check_features,
    "damage": check_damage,
    "colorize": check_colorize,
    "repair": check_repair,
    "landscape": check_landscape,
}
"""A new task adds its own."""


@pytest.mark.parametrize("architecture", ARCHITECTURES, ids=lambda each: each.name)
def test_every_model_keeps_its_task_s_contract(architecture, tmp_path):
    for weights in architecture.bundled or [untrained_weights(architecture, tmp_path / "model.safetensors")]:
        assert find_model(architecture.task, weights).architecture is architecture
        CHECKS[architecture.task](weights)


def test_models_are_described_without_torch():
    script = f"""
import sys
from core_models.catalog import find_model
models = [find_model(task, name) for task, names in {BUNDLED_MODELS}.items() for name in names]
print(models[0].downloads[0].repo, models[0].license, "torch" in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert printed.strip() == "facebook/dinov2-small Non-commercial use only False"
