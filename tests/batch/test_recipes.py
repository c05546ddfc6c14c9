import json

import numpy as np
import pytest

from core_models.catalog import find_model
from core_models.colorize.hints import Hint
from core_models.colorize.settings import ColorSettings
from core_models.errors import OutputError
from core_models.imaging import Picture, read_picture
from desktop_app.batch.operations import Restore
from desktop_app.batch.recipes import Recipe, read_recipe, write_recipe
from desktop_app.batch.run import Batch
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.steps.tone import ToneStep
from tests.pictures import gap, mean_chroma, portrait, saved, small_photo

COLOR = '{"danqing_recipe": 1, "steps": [{"kind": "color", "settings": {%s}}]}'


def test_a_recipe_holds_the_reference_and_nothing_of_one_photo_or_one_machine(tmp_path):
    weights = tmp_path / "mine.safetensors"
    weights.write_bytes(find_model("colorize", "colorize-dense").path.read_bytes())
    reference = Picture(portrait()[:40, :30].copy())
    color = ColorStep(settings=ColorSettings((Hint(3, 4, "#112233"),), 1.3, reference=reference))
    steps = RepairStep(), CleanStep(hidden=True), color
    photo = PhotoSnapshot(name="aunt", source=Picture(small_photo()), steps=steps, models={"colorize": str(weights)})
    write_recipe(Recipe.of(photo), tmp_path / "box.json")
    text = (tmp_path / "box.json").read_text()
    assert not any(word in text for word in (tmp_path.name, "aunt", "#112233"))
    recipe = read_recipe(tmp_path / "box.json")
    (step,) = recipe.steps
    assert step.is_pending and step.settings.saturation == 1.3 and recipe.models == photo.models
    assert np.array_equal(step.settings.reference.pixels, reference.pixels)


def test_restore_runs_a_recipe_whose_settings_flags_outrank(danqing, tmp_path):
    saved(tmp_path / "box" / "a.png", small_photo(48))
    (tmp_path / "r.json").write_text(
        COLOR % '"saturation": 0.2, "warmth": 0.1', encoding="utf-16"
    )  # As PowerShell does.
    assert danqing("restore box -o pale --recipe r.json")[0] == 0
    assert "1 kept" in danqing("restore box -o pale --recipe r.json")[1]
    assert "already exists" in danqing("restore box -o pale --recipe r.json --saturation 1")[1]
    danqing("restore box -o both --recipe r.json --saturation 1")
    danqing("colorize box -o flags --warmth 0.1")
    assert gap(read_picture("both/a.png").pixels, read_picture("flags/a.png").pixels) == 0
    assert mean_chroma(read_picture("pale/a.png").pixels) < mean_chroma(read_picture("both/a.png").pixels) / 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[{"x": 1, "y": 2, "color": "#aa3322"}]', "r.json is not a Danqing recipe"),
        ("", "r.json is not a Danqing recipe"),
        ("[" * 10**5, "r.json is not a Danqing recipe"),
        ((COLOR % "")[:-4], "not a valid recipe: Input data was truncated"),
        ('{"danqing_recipe": 2, "layers": []}', "newer Danqing"),
        ('{"danqing_recipe": 1, "steps": []}', "at least one step"),
        ('{"danqing_recipe": 1, "steps": [{"kind": "color"}, {"kind": "color"}]}', "at most once"),
        ('{"danqing_recipe": 1, "steps": [{"kind": "repair"}]}', "“repair” is none of the steps"),
        (COLOR % '"saturaton": 1', "has no setting “saturaton”"),
        (COLOR % '"saturation": 140', "<= 2.0 - at `$.saturation`"),
        (COLOR % '"reference": {"pixels": "AAAA"}', "not a valid recipe: its reference photo is damaged"),
        (json.dumps(json.loads(COLOR % "") | {"models": {"colorize": "mine@0123456789ab"}}), "put that file beside"),
    ],
    ids=lambda text: text[:12],
)
def test_a_bad_recipe_stops_the_batch_and_says_why(danqing, tmp_path, text, cause):
    saved(tmp_path / "box" / "a.png", small_photo(48))
    (tmp_path / "r.json").write_text(text)
    status, said = danqing("restore box -o out --recipe r.json")
    assert status and cause in said and not (tmp_path / "out").exists()


def test_a_recipe_replaces_only_a_recipe(tmp_path):
    (hints := tmp_path / "a-hints.json").write_text("[]")
    with pytest.raises(OutputError, match="is not a recipe"):
        write_recipe(Recipe((ColorStep(),)), hints)
    for step in (ColorStep(), CleanStep()):
        write_recipe(Recipe((step,)), tmp_path / "r.json")
    assert hints.read_text() == "[]" and isinstance(read_recipe(tmp_path / "r.json").steps[0], CleanStep)


def test_a_colour_print_in_the_box_gets_the_other_steps_and_keeps_its_colours(danqing, tmp_path):
    box = saved(tmp_path / "box" / "a.png", portrait()[::8, ::8] // 2).parent
    batch = Batch(Restore(steps=(ToneStep(), ColorStep()), recolor=False), [box], tmp_path / "out", Engines())
    assert list(map(str, batch.step().notes)) == ["kept its own colours"]
    danqing("restore box -o toned --tone")
    assert np.array_equal(read_picture("out/a.png").pixels, read_picture("toned/a.png").pixels)
