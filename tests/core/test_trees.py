from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.landscape import edits
from core_models.landscape.classes import Label
from core_models.landscape.drawing import rasterize
from core_models.landscape.drawing.marks import Sketch, rasterize_figures
from core_models.landscape.drawing.site import Site
from core_models.landscape.drawing.things import THINGS, draw_thing
from core_models.landscape.drawing.trees import (
    SPECIES,
    draw_trees,
    grove,
    move_trees,
    planting,
    vary_tree,
    with_species,
)
from core_models.landscape.drawing.trees.choices import find_patches
from core_models.landscape.scene import Layer, Scene, Thing, TreeChoice
from core_models.landscape.settings import PaintSettings

CANVAS = Bounds(0, 0, 400, 300)


def dabs(*circles):
    labels = np.zeros((CANVAS.height, CANVAS.width), np.uint8)
    for x, y, radius, label in circles:
        cv2.circle(labels, (x, y), radius, int(label), -1)
    return labels


def figures(labels, choices=(), distance=0.0, **settings):
    return draw_trees(Site(labels, labels == Label.ROCK, PaintSettings(**settings), choices, lambda x, y: distance))


def picture(labels, *args, **settings):
    return rasterize_figures(figures(labels, *args, **settings), Bounds.of(labels), 1).flat()


def marked(image):
    return image.min(2) < 0.9


def mean_a(image, where):
    return cv2.cvtColor(image, cv2.COLOR_RGB2Lab)[where, 1].mean()


@pytest.mark.parametrize("species", SPECIES)
def test_a_dab_becomes_a_crown_on_a_trunk_on_a_bank(species):
    labels = dabs((200, 100, 45, Label.COOL))
    ink = marked(picture(labels, (TreeChoice(200, 100, species=species),)))
    assert ink[labels > 0].mean() > 0.35
    assert ink[100:170].any(1).all()
    assert ink[150:158].sum(1).min() < 60 < ink[160:200].sum(1).max()
    assert not ink[:35].any()


@pytest.mark.parametrize("species", SPECIES)
def test_every_species_draws_at_every_size_and_shape(species):
    for label in (Label.FREEHAND, Label.WARM):
        for width, height in ((1, 1), (2, 9), (7, 7), (12, 12), (14, 60), (90, 2), (1, 90), (40, 22), (130, 200)):
            labels = np.zeros((210, 140), np.uint8)
            labels[:height, :width] = label
            drawn = figures(labels, (TreeChoice(0, 0, species=species),))
            assert drawn and all(np.isfinite(figure.points).all() for figure in drawn)


def test_a_trunk_reaches_down_to_rock_that_is_near():
    labels = dabs((200, 100, 30, Label.NEUTRAL))
    choices = (TreeChoice(200, 100, species="pine"),)
    afloat = marked(picture(labels, choices))
    labels[168:] = Label.ROCK
    standing = marked(picture(labels, choices))
    assert standing[100:170].any(1).all()
    assert standing[135:160].sum(1).max() < 45 < afloat[135:160].sum(1).max()  # A companion, but no bank.
    assert np.array_equal(standing[:115], afloat[:115])


def test_a_tree_in_the_mist_at_a_mountain_s_foot_gets_a_bank():
    def grounds(bottom):
        labels, land = dabs((100, 100, 22, Label.COOL)), np.zeros(CANVAS[:1:-1], bool)
        land[:bottom] = True
        drawn = draw_trees(Site(labels, land, PaintSettings(), (), lambda x, y: 0))
        return sum(figure in grove._banks for figure in drawn)

    assert [grounds(bottom) for bottom in (155, CANVAS.height)] == [1, 0]


def test_warm_and_cool_read_as_such_and_follow_the_strength():
    circles = [(50 + 100 * column, 40 + 95 * row, 26, 3 + row) for row in range(3) for column in range(4)]
    labels = dabs(*circles)
    full, none = picture(labels), picture(labels, foliage_strength=0)
    neutral, warm, cool = (mean_a(full, labels == label) for label in (Label.NEUTRAL, Label.WARM, Label.COOL))
    assert warm - neutral > 8 and cool - neutral < -5
    assert abs(mean_a(none, labels == Label.WARM) - neutral) < 2


def test_a_seed_repeats_and_equal_dabs_differ():
    labels = dabs((100, 100, 30, Label.WARM), (300, 100, 30, Label.WARM))
    first = picture(labels, seed=4)
    grove.draw_tree.cache_clear()
    planting._plant.cache_clear()
    assert np.array_equal(picture(labels, seed=4), first)
    assert not np.array_equal(picture(labels, seed=5), first)
    assert np.abs(first[:, :200] - first[:, 200:]).max() > 0.5


def test_varying_one_tree_keeps_its_species_and_the_other_tree():
    layer = Layer(dabs((90, 100, 30, Label.COOL), (310, 100, 30, Label.COOL)))
    layer = replace(layer, trees=with_species(layer, dabs((80, 90, 5, 1)) > 0, "willow"))
    varied = vary_tree(layer, 100, 110, PaintSettings(), lambda x, y: 0)
    assert [choice.species for choice in varied] == ["willow"]
    changed = (picture(layer.labels, layer.trees) != picture(layer.labels, varied)).any(2)
    assert changed[:, :200].any() and not changed[:, 200:].any()


def test_varying_one_tree_of_a_clump_keeps_the_others():
    layer = Layer(cv2.ellipse(dabs(), (200, 100), (60, 40), 0, 0, 360, (Label.NEUTRAL,), -1))
    trees = []
    for _ in range(3):
        trees.append({each.key for each in figures(layer.labels, layer.trees) if each.subject and each.subject.is_tree})
        layer = replace(layer, trees=vary_tree(layer, 160, 105, PaintSettings(), lambda x, y: 0))
    assert len(trees[0]) == 3 and all(len(one & other) == 2 for one, other in combinations(trees, 2))


@pytest.mark.parametrize("length", [0, 150])
@pytest.mark.parametrize("distance", [0, 0.5])
def test_moved_foliage_keeps_its_strokes(length, distance):
    labels = cv2.line(dabs(), (80, 80), (80 + length, 90), int(Label.COOL), 56)
    choices = move_trees(Layer(labels), labels > 0, 37, 53, lambda x, y: distance)
    moved = figures(np.roll(labels, (53, 37), (0, 1)), choices, distance)
    assert [figure.key for figure in moved] == [figure.moved(37, 53).key for figure in figures(labels, (), distance)]


def plots(layer):
    patches = sorted(find_patches(layer.labels, layer.trees), key=lambda patch: patch.bounds)
    return [planting.plant(patch, patch.choice(layer.trees), PaintSettings()) for patch in patches]


@pytest.mark.parametrize("x", [100, 137, 171])
def test_dabs_that_touch_a_tree_stand_beside_it_and_a_touch_up_keeps_its_kind(x):
    scene = Scene.of(dabs((x, 100, 30, Label.COOL)))
    (tree,) = plots(scene.layers[0])
    touched_up = edits.with_labels(scene, 0, dabs((x, 100, 30, Label.COOL), (x + 32, 100, 9, Label.COOL)))
    assert [clump[0].species for clump in plots(touched_up.layers[0])] == [tree[0].species]
    for count in (2, 3):
        scene = edits.with_labels(scene, 0, dabs(*((x + 40 * k, 100, 30, Label.COOL) for k in range(count))))
        clumps = plots(scene.layers[0])
        assert clumps[0] == tree and len(clumps) == count and not clumps[-1][0].in_wood
    layer = replace(scene.layers[0], trees=with_species(scene.layers[0], dabs((x + 80, 100, 30, 1)) > 0, "bare"))
    assert plots(layer)[:2] == clumps[:2] and plots(layer)[2][0].species == "bare"
    moved = Layer(
        np.roll(layer.labels, (9, 21), (0, 1)), trees=move_trees(layer, layer.labels > 0, 21, 9, lambda x, y: 0)
    )
    assert plots(moved) == plots(layer)


@pytest.mark.parametrize("ground", range(150, 260, 15))
def test_no_trunk_is_bare_for_longer_than_its_crown_is_tall(ground):
    labels = dabs((200, 100, 24, Label.WARM))
    labels[ground:] = Label.ROCK
    drawn = picture(labels, (TreeChoice(200, 100, species="broadleaf"),))
    tree = [figure for figure in figures(labels, (TreeChoice(200, 100, species="broadleaf"),)) if figure.subject]
    crown = np.flatnonzero((drawn[..., 0] - drawn[..., 1] > 0.17).sum(1) > 5)
    assert max(figure.bounds.bottom for figure in tree if figure.subject.is_tree) - crown[-1] < np.ptp(crown) + 12


def test_a_forest_fills_the_canvas_and_an_edit_in_it_stays_near():
    labels = np.full((300, 700), Label.NEUTRAL, np.uint8)
    before = picture(labels)
    assert marked(before).mean() > 0.6
    cv2.circle(labels, (60, 150), 20, int(Label.WARM), -1)
    changed = (picture(labels) != before).any(2)
    assert changed[:, :100].any() and not changed[:, 300:].any()


def test_far_trees_are_paler():
    labels = dabs((200, 100, 30, Label.NEUTRAL))
    near, far = (np.quantile(picture(labels, distance=distance)[labels > 0], 0.05) for distance in (0, 1))
    assert far > near + 0.2


def crowns(drawn):
    return [figure.bounds for figure in drawn if figure.subject and figure.subject.is_tree]


@pytest.mark.parametrize("ground", [100, 140, 165, 300])
def test_a_dab_in_the_middle_distance_is_a_stand_of_small_trees_on_the_ground(ground):
    labels = dabs((200, 100, 28, Label.COOL))
    labels[ground:][labels[ground:] == 0] = Label.ROCK
    near, middle = (crowns(figures(labels, distance=distance)) for distance in (0, 0.5))
    assert len(middle) >= 2
    assert max(box.height for box in middle) < 0.7 * max(box.height for box in near)
    assert ground == 300 or all(box.bottom >= ground for box in middle)


def test_a_tree_that_is_moved_far_off_stays_one_tree_until_it_is_varied():
    layer = Layer(dabs((200, 100, 28, Label.COOL)), trees=(TreeChoice(200, 100, species="pine"),))
    layer = replace(layer, trees=move_trees(layer, layer.labels > 0, 0, 0, lambda x, y: 0))
    assert len(crowns(figures(layer.labels, layer.trees, 0.5))) == 1
    assert len(crowns(figures(layer.labels, vary_tree(layer, 200, 100, PaintSettings(), lambda x, y: 0.5), 0.5))) > 2


def test_no_two_cottages_have_the_same_outline():
    black = Sketch()
    black.wash([(0, 0), (400, 0), (400, 300), (0, 300)], 1, mottle=0)
    huts = (draw_thing(Thing("cottage", 60, 80, 84, seed=seed), PaintSettings()) for seed in range(6))
    shapes = [rasterize_figures([black.finish(), hut], Bounds(0, 0, 120, 100)).wash < 0.7 for hut in huts]
    assert all((one & other).sum() < 0.85 * (one | other).sum() for one, other in combinations(shapes, 2))


@pytest.mark.parametrize("kind", THINGS)
def test_a_thing_is_placed_scaled_and_flipped(kind):
    def ink(**changes):
        figure = draw_thing(replace(Thing(kind, 200, 220, 80), **changes), PaintSettings())
        return marked(rasterize_figures([figure], CANVAS, 1).flat())

    box, large, flipped = (Bounds.around(drawn) for drawn in (ink(), ink(size=160), ink(flipped=True)))
    assert 65 < max(box.width, box.height) < 110
    assert abs(box.bottom - 220) < 18 and box.left < 200 < box.right
    assert large.width == pytest.approx(2 * box.width, rel=0.15)
    assert flipped.left == pytest.approx(400 - box.right, abs=4)


def test_a_hut_hides_what_is_behind_it():
    black = Sketch()
    black.wash([(0, 0), (400, 0), (400, 300), (0, 300)], 1, mottle=0)
    hut = draw_thing(Thing("cottage", 200, 220, 200), PaintSettings())
    alone, over = (rasterize_figures(drawn, CANVAS, 1).flat() for drawn in ([hut], [black.finish(), hut]))
    assert over[20, 20].max() < 0.1
    assert np.allclose(over[130:190, 200:250], alone[130:190, 200:250], atol=0.02)


def test_an_unknown_thing_is_named():
    with pytest.raises(InputError, match="dragon"):
        draw_thing(Thing("dragon", 0, 0), PaintSettings())


def painted(labels, *things):
    scene = Scene(400, 300, PaintSettings(style="light-crimson"), (Layer(labels, distance=0),), things=things)
    return rasterize(scene, CANVAS).flat()


def test_a_hut_on_a_narrow_crest_gets_ground_under_its_ends():
    labels = cv2.fillPoly(dabs(), [np.array([(200, 150), (320, 299), (80, 299)])], int(Label.ROCK))
    under = np.s_[160:172, 232:242]
    assert marked(painted(labels))[under].mean() < 0.3
    assert marked(painted(labels, Thing("cottage", 200, 150, 84)))[under].mean() > 0.9


def test_a_tree_that_stands_lower_is_in_front_of_a_building():
    def green(y):
        image = painted(dabs((255, 130, 25, Label.COOL)), Thing("cottage", 200, y, 160))
        return mean_a(image[122:145, 238:262], ...)

    assert green(y=150) < green(y=195) - 5


def test_a_pine_above_a_shoulder_leans_to_the_hill_and_has_no_ground_in_the_air():
    hill = np.array([(0, 150), (190, 185), (200, 299), (0, 299)])
    labels = cv2.fillPoly(dabs((230, 90, 30, Label.COOL)), [hill], int(Label.ROCK))
    ink = marked(picture(labels, (TreeChoice(230, 90, species="pine"),)))
    assert ink[100:185].any(1).all() and ink[labels == Label.ROCK].any()
    assert not ink[150:, 235:].any() and not ink[190:, 205:].any()


def test_a_narrow_wood_has_an_uneven_top():
    labels = cv2.line(dabs(), (20, 150), (380, 150), int(Label.COOL), 18)
    tops = marked(picture(labels))[:, 30:370].argmax(0)
    assert np.ptp(np.quantile(tops[tops > 0], [0.05, 0.75])) > 8


def test_a_small_wood_with_no_ground_fades_downwards():
    labels = cv2.line(dabs(), (40, 150), (360, 150), int(Label.FREEHAND), 24)
    dark = 1 - picture(labels).mean(2)[:, 50:350]
    assert dark[156:164].mean() < 0.5 * dark[140:148].mean()


def test_a_wood_that_runs_out_from_a_shore_stands_on_a_spit():
    def spits(has_shore):
        labels = cv2.line(dabs((90, 130, 30, Label.ROCK * has_shore)), (110, 150), (170, 150), int(Label.FREEHAND), 24)
        in_mist = {each.key for each in figures(labels)}
        added = (each for each in figures(labels, shores=True) if each.key not in in_mist)
        return [each.bounds for each in added if not each.subject.is_tree]

    assert any(box.left < 150 < box.right and box.top < 162 < box.bottom for box in spits(True))
    assert not spits(False)


def test_cool_foliage_in_the_ink_manner_is_nearly_ink():
    labels = dabs(*((50 + 100 * column, 100, 35, Label.COOL) for column in range(4)))
    assert abs(mean_a(picture(labels, style="ink"), labels > 0)) < 2


def test_a_bank_does_not_float_over_the_rock_of_a_farther_layer():
    near = figures(dabs((200, 100, 30, Label.COOL)))
    water, rock = np.zeros((2, 300, 400), bool)
    rock[120:] = True
    assert grove.seated_on(near, [water]) == near
    ((bank, ledge),) = [pair for pair in zip(near, grove.seated_on(near, [rock]), strict=True) if pair[0] != pair[1]]
    assert ledge.bounds.width < 0.8 * bank.bounds.width


def test_a_tree_that_nobody_painted_gives_way_to_a_building():
    labels = dabs((200, 100, 45, Label.COOL))
    labels[205:] = Label.ROCK
    site = Site(labels, labels == Label.ROCK, PaintSettings(), (TreeChoice(200, 100, species="pine"),), lambda x, y: 0)

    def count(x):
        drawn = draw_trees(replace(site, buildings=((Thing("cottage", x, 225, 84), []),)))
        return sum(bool(figure.subject and figure.subject.is_tree) for figure in drawn)

    assert (count(20), count(200)) == (2, 1)


def test_roofs_are_dark_in_blue_green():
    def darkness(style):
        figure = draw_thing(Thing("temple", 200, 220, 80), PaintSettings(style=style))
        return (rasterize_figures([figure], CANVAS, 1).flat().mean(2) < 0.4).sum()

    assert darkness("blue-green") > 1.5 * darkness("light-crimson")
