"""Any run of edits undoes to the start, and survives save and reopen."""

import tracemalloc
from dataclasses import fields, is_dataclass

import imagecodecs
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Struct
from msgspec.structs import asdict

from core_models.bounds import Bounds
from core_models.colorize.hints import Hint
from core_models.colorize.rendering import ColorField
from core_models.imaging import Metadata, Picture
from core_models.landscape.settings import STYLES
from core_models.prepare.geometry import Geometry
from core_models.repair.frame import Frame
from desktop_app.documents.history import Edit, History
from desktop_app.documents.landscape import LandscapeDocument
from desktop_app.documents.photo import PhotoDocument
from desktop_app.documents.regions import capsule, move_region, polygon, swap_vegetation
from desktop_app.projects.files import read_project, write_project
from desktop_app.snapshots.landscape import LandscapeSnapshot
from desktop_app.snapshots.photo import PhotoSnapshot
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.negative import NegativeStep
from desktop_app.snapshots.steps.patch import PatchStep
from desktop_app.snapshots.steps.tone import ToneStep
from desktop_app.snapshots.tiles import Tiles
from tests.pictures import hills, noise

METADATA = Metadata(
    (600.5, 300.0), b"Exif\0\0II*\0\x08\0\0\0\0\0\0\0\0\0", b"<x>\xe5\xae\xb6</x>", b"\x1c\x02", {"Title": "家 <&>"}
)
SCAN = Picture(
    noise((70, 300), np.uint16), noise((70, 300), np.uint16, 1), imagecodecs.cms_profile("gray", gamma=1.8), METADATA
)
points = st.tuples(st.floats(-30, 330), st.floats(-30, 100))
xs, ys, classes, sides = st.integers(0, 299), st.integers(0, 69), st.integers(0, 5), st.integers(0, 20)


def plain(value):
    """A snapshot as values that compare exactly."""
    if isinstance(value, Tiles):
        return plain(value.dense())
    if isinstance(value, Struct):
        return {name: plain(each) for name, each in asdict(value).items() if name != "cache"}
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    return (value.shape, value.dtype, value.tobytes()) if isinstance(value, np.ndarray) else value


def edits(*kinds):
    steps = [st.tuples(st.just(function), *arguments) for function, *arguments in kinds]
    return st.lists(st.one_of(*steps, st.just((lambda document: document.undo(),))), min_size=3, max_size=12)


def brush(document, start, end, radius, value):
    if not (region := capsule(start, end, radius, radius, Bounds(0, 0, *document.size))).area.is_empty:
        document.draw(*region, value)
    document.end_stroke()


def check(document, steps, path, derived=()):
    def state():
        return {name: value for name, value in plain(document.snapshot()).items() if name not in derived}

    start = state()
    for function, *arguments in steps:
        function(document, *arguments)
    end, depth = state(), 0
    write_project(document.snapshot(), path)
    assert plain(read_project(path)) == plain(document.snapshot())
    while document.history.can_undo:
        document.undo()
        depth += 1
    assert state() == start and not document.is_modified
    for _ in range(depth):
        document.redo()
    assert state() == end


def move(document, corners, x, y):
    if not (region := polygon(corners, document.labels.bounds)).area.is_empty:
        move_region(document, region, x - 150, y - 35)


@given(
    edits(
        (brush, points, points, st.floats(0.5, 40), classes),
        (move, st.lists(points, min_size=3, max_size=5), xs, ys),
        (lambda document, x, y, label: swap_vegetation(document, x, y, label, None), xs, ys, st.integers(2, 5)),
        (LandscapeDocument.toggle_lock, classes),
        (LandscapeDocument.extend, sides, sides, sides, sides),
        (
            lambda document, seed, style: document.adjust(seed=seed, style=style, warm_hue=seed % 40),
            xs,
            st.sampled_from(STYLES),
        ),
    )
)
def test_landscape_edits(tmp_path, steps):
    document = LandscapeDocument(LandscapeSnapshot.unpainted("山", hills(300, 70)))
    check(document, steps, tmp_path / "a.ora", derived=("painting", "outdated"))


def repair_with_noise(document, seed):
    """Stands in for the model, so that any mistake in storing a patch shows."""
    if document.mask.tiles.held:
        document.repair()
        photo, pixels = document.snapshot(), noise(SCAN.pixels.shape, np.uint16, seed)
        step = [step for step in photo.steps if isinstance(step, PatchStep)][-1]
        photo.cache.computed[step] = step.with_patch_from(pixels)
        assert np.array_equal(
            document.snapshot().retouched(step.mask.bounds, [photo.cache.computed[step]]).pixels,
            np.where(step.mask.dense()[..., None], pixels, SCAN.pixels),
        )


def measure(document):
    photo = document.snapshot()
    for step in photo.steps:
        if step.only_measures and step.is_pending:
            photo.cache.computed[step] = step.computed(photo.input_of(step), None, None, None)


def on_a_step(method, *arguments):
    return lambda document, index: document.steps and method(document, index % len(document.steps), *arguments)


hints = st.builds(lambda *fields: Hint(*fields), xs, ys, st.from_regex("#[0-9a-f]{6}", fullmatch=True))
boxes = st.none() | st.tuples(st.floats(-30, 330), st.floats(-30, 100), st.floats(0, 400), st.floats(0, 99))
geometries = st.builds(Geometry, st.just(0.0) | st.floats(-45, 45), st.integers(0, 3), st.booleans(), boxes)
curves = st.lists(st.tuples(st.floats(0, 1), st.floats(0, 1)), max_size=3).map(tuple)
frames = st.none() | st.just(()) | st.tuples(st.builds(Frame, xs, ys, st.floats(16, 99), st.integers(0, 3)))


@given(
    edits(
        (brush, points, points, st.floats(0.5, 40), st.integers(0, 1)),
        (
            lambda document, level: document.replace_mask(Tiles.of(noise((70, 300)) < level)),
            st.sampled_from([0, 2, 255]),
        ),
        (repair_with_noise, xs),
        (PhotoDocument.repair,),
        (PhotoDocument.reframe, geometries),
        (lambda document: (document.adjust(NegativeStep), measure(document)),),
        (lambda document, curve: (document.adjust(ToneStep, curve=curve, black=9), measure(document)), curves),
        (lambda document, level: document.adjust(ToneStep, white=level), st.integers(1, 255)),
        (lambda document, faces: document.change(faces=faces), frames),
        (lambda document, hint: document.adjust(ColorStep, hints=(hint,)), hints),
        (lambda document, value: document.adjust(ColorStep, saturation=value, warmth=value - 1), st.floats(0, 2)),
        (lambda document, seed: document.adjust(ColorStep, reference=Picture(noise((5, 6, 3), seed=seed))), xs),
        (PhotoDocument.choose_model, st.just("colorize"), st.just("colorize-dense")),
        (on_a_step(PhotoDocument.set_hidden, True), xs),
        (on_a_step(PhotoDocument.remove), xs),
        (on_a_step(PhotoDocument.reopen), xs),
    )
)
@settings(max_examples=60)
def test_photo_edits(tmp_path, steps):
    color = ColorStep(field=ColorField(noise((7, 30, 2), np.uint16), "older@123"), is_pending=False)
    photo = PhotoSnapshot(name="a", source=SCAN, steps=(color,), mask=Tiles.of(noise((70, 300)) < 9))
    check(document := PhotoDocument(photo), steps, tmp_path / "a.ora")
    assert plain(read_project(tmp_path / "a.ora").result()) == plain(document.snapshot().result())


def test_undoing_a_repair_of_a_huge_scan_copies_nothing():
    document = PhotoDocument(PhotoSnapshot(name="a", source=Picture(np.zeros((6000, 6000), np.uint16))))
    brush(document, (100, 100), (300, 300), 9, 1)
    document.repair()
    (step,) = document.steps
    document.snapshot().cache.computed[step] = step.with_patch_from(document.source.pixels)
    tracemalloc.start()
    document.undo()
    document.redo()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20 and document.history.size < 2**20
    assert not document.snapshot().is_pending


def test_three_hundred_long_strokes_on_a_scroll_all_undo():
    document = LandscapeDocument(LandscapeSnapshot.unpainted("scroll", np.zeros((1024, 8192), np.uint8)))
    for number in range(300):
        brush(document, (20 * number, 3 * number), (20 * number + 900, 3 * number), 30, 1 + number % 5)
    assert document.history.size < 2**22
    for _ in range(299):
        document.undo()
    assert set(np.unique(document.labels.values)) == {0, 1}
    document.undo()
    assert not document.labels.values.any()


def test_history_forgets_the_oldest_steps_past_its_bytes():
    history, undone = History(most_bytes=3_500_000), []
    for number in range(9):
        history.record(Edit(lambda number=number: undone.append(number), list, size=10**6))
    while history.can_undo:
        history.undo()
    assert undone == [8, 7, 6]
