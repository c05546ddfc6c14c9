"""What is reused after an edit gives the same pixels as drawing everything again."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.landscape import edits
from core_models.landscape.classes import Label
from core_models.landscape.drawing.composition import draw
from core_models.landscape.drawing.interruption import interruptible
from core_models.landscape.drawing.marks import Sketch, forget_rasters, memory, rasterize_changed, rasterize_figures
from core_models.landscape.drawing.marks.rasterizer import lay_planes
from core_models.landscape.drawing.masses import survey
from core_models.landscape.drawing.trees import grove
from core_models.landscape.scene import Scene


def dabbed(scene, x, y, radius, label):
    return edits.with_labels(scene, 0, cv2.circle(scene.layers[0].labels.copy(), (x, y), radius, int(label), -1))


def afresh(scene):
    """The same scene, of which nothing is known."""
    grove._last.clear()
    return replace(scene, layers=tuple(replace(layer, labels=layer.labels.copy()) for layer in scene.layers))


@pytest.fixture
def hill():
    scene = Scene.of(np.zeros((150, 420), np.uint8))
    scene = edits.add_mountain(scene, 0, [(20, 110), (80, 60), (150, 110)])
    return dabbed(dabbed(scene, 70, 45, 12, Label.COOL), 370, 60, 10, Label.WARM)


def test_a_run_of_edits_gives_the_figures_of_a_new_drawing(hill):
    rng, scene = np.random.default_rng(0), hill
    for label in (5, 4, 3, 0, 5, 2, 1, 4, 5, 3):
        draw(scene)
        scene = dabbed(scene, *rng.integers((20, 30, 5), (200, 120, 14)).tolist(), label)
        keys, land = [figure.key for figure in draw(scene)], survey(scene.layers[0]).land
        known, fresh = grove._last[0], afresh(scene)
        assert keys == [figure.key for figure in draw(fresh)]
        assert np.array_equal(land, survey(fresh.layers[0]).land)
        grove._last.append(known)


def test_a_dab_of_foliage_surveys_nothing_and_grows_only_the_trees_near_it(hill):
    before, scene = draw(hill), dabbed(hill, 100, 70, 10, Label.WARM)
    assert survey(scene.layers[0]) is survey(hill.layers[0])
    far = [figure for figure in draw(scene) if figure.bounds.left > 320]
    assert far and all(figure in before for figure in far)


def test_only_the_cells_under_a_changed_figure_are_laid_again(monkeypatch):
    wash, dot, laid = Sketch(), Sketch(), []
    wash.wash([(-20, -20), (300, -20), (300, 90), (-20, 90)], 0.3)
    dot.dots((40, 40), 9, 6, hide=True)
    wash, dot, area = wash.finish(), dot.finish(), Bounds(-27, -5, 291, 70)
    monkeypatch.setattr(memory, "lay_planes", lambda each, box: laid.append(box) or lay_planes(each, box))
    forget_rasters()
    for figures in ([wash], [wash, dot.moved(-1, 0)], [wash, dot.moved(-2, 0)], [dot.moved(-2, 0), wash], [wash]):
        assert np.array_equal(rasterize_changed(figures, area).flat(), rasterize_figures(figures, area).flat())
    rasterize_changed([wash], area.grown(-9))
    assert len(laid) == 5 and all(box.width <= 48 for box in laid[1:])


def test_a_new_mountain_grows_only_the_trees_near_it(hill):
    before, scene = draw(hill), edits.add_mountain(hill, 0, [(90, 130), (130, 70), (180, 130)])
    far = [figure for figure in draw(scene) if figure.bounds.left > 320]
    assert far and all(figure in before for figure in far)


def test_a_tree_beside_a_mountain_follows_its_distance(hill):
    scene = dabbed(hill, 178, 70, 12, Label.WARM)
    near = [figure.key for figure in draw(scene) if figure.subject and figure.subject.is_tree]
    farther = edits.with_layer(scene, 0, masses=(replace(scene.layers[0].masses[0], distance=0.9),))
    keys = [figure.key for figure in draw(farther)]
    assert keys == [figure.key for figure in draw(afresh(farther))] and not set(near) <= set(keys)


@pytest.mark.parametrize("steps", [0, 5, 60])
def test_a_drawing_can_be_interrupted_and_leaves_nothing_half_made(hill, steps):
    draw(hill)
    scene, left = edits.add_mountain(hill, 0, [(170, 130), (230, 50 + steps), (300, 130)]), [0] * steps
    with pytest.raises(IndexError), interruptible(lambda _: left.pop()):
        draw(scene)
    assert [figure.key for figure in draw(scene)] == [figure.key for figure in draw(afresh(scene))]


def test_rasterising_can_be_interrupted(hill):
    figures = draw(hill)
    with pytest.raises(ZeroDivisionError), interruptible(lambda _: 1 / 0):
        rasterize_figures(figures, hill.bounds)
