"""Any run of edits undoes to the start, and survives save and reopen."""

import tracemalloc
from dataclasses import fields, is_dataclass
from types import SimpleNamespace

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
from core_models.landscape.classes import Label
from core_models.landscape.settings import STYLES
from core_models.landscape.writing import Seal, SealSettings
from core_models.landscape.writing.imprint import encode
from core_models.prepare.geometry import Geometry
from core_models.repair.frame import Frame
from desktop_app.canvas.tool import Pointer
from desktop_app.canvas.tools import TOOLS
from desktop_app.canvas.tools.landscape.arranging import InscriptionTool, Move, Select
from desktop_app.canvas.tools.landscape.drawing import MountainTool
from desktop_app.canvas.tools.landscape.labels import ClassPicker
from desktop_app.documents.history import Edit, History
from desktop_app.documents.landscape.cuttings import Selection
from desktop_app.documents.landscape.document import LandscapeDocument
from desktop_app.documents.landscape.items import Placement, exchanged
from desktop_app.documents.photo import PhotoDocument
from desktop_app.documents.regions import capsule
from desktop_app.editors.landscape.editor import InkSettings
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


def use(kind, document, *path, erasing=False):
    """Drag a real tool, with no window."""
    options = {"label": Label.COOL, "species": "pine", "thing": "skiff", "ink": InkSettings(), "brush_value": 5}
    tool = kind(
        SimpleNamespace(distance=None, document=document, brush_size=9, unit=1, limited_scale=lambda *_: 1.3, **options)
    )
    pointers = [Pointer(*point, erasing=erasing) for point in path]
    tool.press(pointers[0])
    for pointer in pointers[1:]:
        tool.drag(pointer)
    tool.release(pointers[-1])


def transform(document, across, dx):
    if document.selection:
        document.set_down(document.lift().then(Placement.about((150, 35), across)).then(Placement(1, dx, 0)))


def duplicate(document):
    if document.selection:
        document.paste(document.lift().cutting, Placement(1, 9, 9))


def add_seal(document, x, y):
    seal = Seal(png=encode(noise((9, 9)) / 255), color="#aa2211", x=x, y=y, height=12, settings=SealSettings("印"))
    document.commit(exchanged(document.scene, added=[seal]), selection=Selection(items=(seal,)))


USABLE = [kind for kind in TOOLS["landscape"] if not issubclass(kind, InscriptionTool | ClassPicker)]
paths = st.lists(points | st.tuples(xs, ys), min_size=1, max_size=4)
tools = (
    lambda document, kind, path, erasing: use(kind, document, *path, erasing=erasing),
    st.sampled_from(USABLE),
    paths,
    st.sampled_from([False, False, False, True]),
)


@given(
    edits(
        tools,
        (lambda document, path: use(MountainTool, document, *path), paths),
        (lambda document, path: use(Move, document, *path), paths),
        (lambda document, x: use(Select, document, (x, 0), (x + 99, 0), (x + 99, 69), (x, 69)), xs),
        (brush, points, points, st.floats(0.5, 40), classes),
        (transform, st.sampled_from([1, -1, 0.5, 1.7]), st.integers(-200, 200)),
        (duplicate,),
        (add_seal, xs, ys),
        (LandscapeDocument.delete_selection,),
        (LandscapeDocument.add_layer, st.just("远"), st.booleans()),
        (LandscapeDocument.move_layer, st.sampled_from([-1, 1])),
        (LandscapeDocument.remove_layer,),
        (lambda document, shown: document.adjust_layer(0, visible=shown, distance=0.7), st.booleans()),
        (LandscapeDocument.toggle_lock, classes),
        (LandscapeDocument.extend, sides, sides, sides, sides),
        (
            lambda document, seed, style: document.adjust(seed=seed, style=style, warm_hue=seed % 40),
            xs,
            st.sampled_from(STYLES),
        ),
    )
)
@settings(max_examples=80)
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


def test_a_hundred_long_strokes_on_a_scroll_all_undo():
    document = LandscapeDocument(LandscapeSnapshot.unpainted("scroll", np.zeros((512, 4096), np.uint8)))
    for number in range(100):
        brush(document, (20 * number, 3 * number), (20 * number + 900, 3 * number), 30, 1 + number % 5)
    assert document.history.size < 2**22
    for _ in range(99):
        document.undo()
    assert set(np.unique(document.layer.labels)) == {0, 1}
    document.undo()
    assert not document.layer.labels.any()


def test_history_forgets_the_oldest_steps_past_its_bytes():
    history, undone = History(most_bytes=3_500_000), []
    for number in range(9):
        history.record(Edit(lambda number=number: undone.append(number), list, size=10**6))
    while history.can_undo:
        history.undo()
    assert undone == [8, 7, 6]
