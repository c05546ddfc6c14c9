"""Turning, inverting, toning and splitting a photo."""

import dataclasses

import numpy as np
from msgspec.structs import replace

from core_models.prepare.geometry import Framing, Geometry
from core_models.prepare.prints import find_prints
from core_models.prepare.tables import SAMPLE_SIDE
from desktop_app.config.language import tr
from desktop_app.documents.photo import PhotoDocument
from desktop_app.editors.editor import Editor
from desktop_app.scheduling.scheduler import Lane
from desktop_app.snapshots.photo import PhotoSnapshot, is_negative, with_step
from desktop_app.snapshots.steps.geometry import GeometryStep
from desktop_app.snapshots.steps.negative import NegativeStep
from desktop_app.snapshots.steps.tone import ToneStep

_BINS = 96


class PrepareEditor:
    def __init__(self, editor: Editor[PhotoDocument]) -> None:
        self._editor = editor
        self.shape: float | None = None
        """What the crop's long side is to its short one, if that is fixed."""
        self.reset()

    def reset(self) -> None:
        self.prints: list[Geometry] = []
        """Those that were found on the scan."""
        self.histogram: np.ndarray | None = None
        """(channels, bins) counts of the tones that the levels act on."""
        self._counted: object = None

    @property
    def geometry(self) -> Geometry:
        return self._editor.document.framing.geometry

    def turn(self, turns: int) -> None:
        self._editor.document.reframe(self.geometry.turned(turns))

    def flip(self, is_vertical: bool = False) -> None:
        self._editor.document.reframe(self.geometry.flipped().turned(2 * is_vertical))

    def straighten(self, angle: float, gesture: object = None) -> None:
        self._editor.document.reframe(dataclasses.replace(self.geometry, angle=angle), gesture)

    def crop_to(self, area: Geometry) -> None:
        self._editor.document.reframe(self.geometry.cropped_to(area))

    def fix_shape(self, shape: float | None) -> None:
        """Trim the crop to this shape, and keep it so while it is dragged."""
        self.shape, framing = shape, self._editor.document.framing
        if shape:
            size = np.array(framing.size, float)
            proportions = np.where(np.arange(2) == size.argmax(), shape, 1)
            box = framing.box_of(framing.corners.mean(0), proportions * (size / proportions).min())
            self._editor.document.reframe(dataclasses.replace(self.geometry, box=box))

    def toggle_negative(self) -> None:
        document = self._editor.document
        if is_negative(document.steps) and (step := document.find(NegativeStep)):
            document.remove(document.steps.index(step))
        else:
            document.adjust(NegativeStep)

    def find_prints(self) -> None:
        source = self._editor.document.source
        self._editor.submit(
            Lane.SCREEN, "prints", lambda _: find_prints(source), self._show_prints, tr("Looking for prints…")
        )

    def print_at(self, x: float, y: float) -> Geometry | None:
        size = self._editor.document.size
        return next((each for each in self.prints if Framing(size, each).shows(x, y)), None)

    def each_print(self) -> list[PhotoSnapshot]:
        """Return the photo with all its steps, cropped to each print in turn."""
        document = self._editor.document
        photo, old = document.snapshot(), document.find(GeometryStep)
        steps = [GeometryStep(settings=self.geometry.cropped_to(each)) for each in self.prints]
        return [replace(photo, steps=with_step(photo.steps, old, step)) for step in steps]

    def count_tones(self) -> None:
        """Bring the histogram up to date. Views call this while they show it."""
        photo = self._editor.document.snapshot()
        step = next((each for each in photo.steps if isinstance(each, ToneStep)), None)
        if step is None or (fading := step.fading) is None or step is self._counted:
            return
        self._counted = step

        def count(_: object) -> np.ndarray:
            sample = photo.input_of(step).shrunk(SAMPLE_SIDE)
            return fading.histogram(sample, step.settings, _BINS)

        self._editor.submit(Lane.SCREEN, "histogram", count, self._show_histogram)

    def _show_histogram(self, counts: np.ndarray) -> None:
        self.histogram = counts
        self._editor.redrawn.emit()

    def _show_prints(self, prints: list[Geometry]) -> None:
        self.prints = prints
        if prints:
            self.crop_to(prints[0])
        else:
            advice = tr("No separate prints were found. They need straight edges, and some plain lid around them.")
            self._editor.noticed.emit(advice, [])
        self._editor.changed.emit()
