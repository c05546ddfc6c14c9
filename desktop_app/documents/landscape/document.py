from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import Signal

from core_models.bounds import Bounds
from core_models.landscape.classes import Label
from core_models.landscape.drawing.marks import Figure
from core_models.landscape.edits import with_layer
from core_models.landscape.scene import Layer, Scene
from core_models.landscape.settings import PaintSettings, Style
from desktop_app.documents.document import Document
from desktop_app.documents.history import Edit
from desktop_app.documents.landscape.cuttings import Cutting, Selection, cut, paste
from desktop_app.documents.landscape.items import Placement, items_of
from desktop_app.documents.landscape.layers import Target, painted, reframed, rough_marks
from desktop_app.documents.landscape.packing import PackedScene
from desktop_app.documents.landscape.painting import Painting
from desktop_app.documents.regions import Region
from desktop_app.snapshots.landscape import LandscapeSnapshot, blank_paper

MAX_LAYERS = 12
_LAYER_SPACING = 0.3
"""How much nearer or farther than the others a new layer starts."""


@dataclass(frozen=True, eq=False)
class Floating:
    """A selection off the paper. Each further move starts from the same cutting, so it picks nothing else up."""

    beneath: Scene
    target: Target
    cutting: Cutting
    source: Layer | None
    placement: Placement

    def then(self, placement: Placement) -> "Floating":
        return replace(self, placement=self.placement.then(placement))

    def set_down(self) -> tuple[Scene, Selection]:
        return paste(self.beneath, self.target, self.cutting, self.placement, self.source)


class LandscapeDocument(Document[LandscapeSnapshot]):
    drafted = Signal()
    """A stroke under way has gone further."""

    def __init__(self, snapshot: LandscapeSnapshot) -> None:
        super().__init__(snapshot)
        self.scene, self.locked = snapshot.scene, snapshot.locked
        self.active = len(self.scene.layers) - 1
        """The index of the layer that is painted on."""
        self.selection: Selection | None = None
        self.draft: Callable[[], Scene] | None = None
        """Makes the scene as it will be if the stroke ends now. Any thread may call it."""
        self.rough: Callable[[], list[Figure]] | None = None
        """Draws what that stroke adds, lightly and by itself. A stroke that takes something away has none."""
        self.packed = PackedScene.of(self.scene)
        self._opened = snapshot, self.packed
        self._marks: tuple[tuple[Region, int], ...] = ()
        self._floating: Floating | None = None
        self.painting = self._stored_painting()

    @property
    def size(self) -> tuple[int, int]:
        return self.scene.width, self.scene.height

    @property
    def settings(self) -> PaintSettings:
        return self.scene.settings

    @property
    def layer(self) -> Layer:
        return self.scene.layers[self.active]

    @property
    def target(self) -> Target:
        lasso = self.selection.region if self.selection and self.selection.is_lasso else None
        return Target(self.active, self.locked, lasso)

    @property
    def is_floating(self) -> bool:
        """Whether the selection has just been moved or pasted."""
        return bool(self._floating and (self._floating.source is None or self._floating.placement != Placement()))

    def snapshot(self) -> LandscapeSnapshot:
        outdated = self.painting.outdated_for(self.scene)
        return LandscapeSnapshot(
            name=self.name,
            original=self.original,
            models=self.models,
            scene=self.scene,
            painting=self.painting.pixels.copy(),
            outdated=outdated,
            painted_by=self.painting.painted_by,
            is_format_1=self.painting.is_format_1 and not outdated,
            locked=self.locked,
        )

    def undo(self) -> None:
        self.end_stroke()
        self.history.undo()
        self._show_stored_if_unedited()

    def commit(
        self, scene: Scene, gesture: object = None, selection: Selection | None = None, active: int | None = None
    ) -> None:
        """Make `scene` the next undo step. Call `end_stroke` before working it out from the present one."""
        if scene is self.scene:
            self._show_stored_if_unedited()
            return
        undo = partial(self._restore, self.packed, self.active)
        self._set_scene(scene, PackedScene.of(scene, (self.scene, self.packed)))
        self.selection, self.active = selection or self.selection, self.active if active is None else active
        self._record(Edit(undo, partial(self._restore, self.packed, self.active), self.packed.size, gesture))

    def propose(self, draft: Callable[[], Scene], rough: Callable[[], list[Figure]] | None = None) -> None:
        self.draft, self.rough = cache(draft), rough
        self.drafted.emit()

    def draw(self, area: Bounds, where: np.ndarray, value: int, species: str | None = None) -> None:
        """Add to the stroke under way."""
        self._marks += ((Region(area, where), value),)
        stroke = self.scene, self.target, self._marks
        self.propose(partial(painted, *stroke, species), partial(rough_marks, *stroke) if value > Label.CLOUD else None)

    def end_stroke(self) -> None:
        draft, self.draft, self._marks = self.draft, None, ()
        if draft:
            self.commit(draft())

    def adjust(self, gesture: object = None, **changes: Any) -> None:
        self.end_stroke()
        if (settings := replace(self.settings, **changes)) != self.settings:
            self.commit(replace(self.scene, settings=settings), gesture)

    def choose_style(self, style: Style) -> None:
        """Choose a bundled style. A manner of the user's own takes its paper away with it."""
        self.end_stroke()
        if manner := self.scene.manner:
            paper = PaintSettings.paper if self.settings.paper == manner.paper else self.settings.paper
            self.commit(replace(self.scene, manner=None, settings=replace(self.settings, style=style, paper=paper)))
        else:
            self.adjust(style=style)

    def toggle_lock(self, label: int) -> None:
        self._floating = None
        self.change(locked=self.locked ^ {Label(label)})

    def extend(self, left: int, top: int, right: int, bottom: int) -> None:
        self.select(None)
        self.commit(reframed(self.scene, left, top, right, bottom))

    def choose_layer(self, index: int) -> None:
        self.end_stroke()
        if index != self.active:
            self.active = index
            self._drop_clicked_scenery()
            self.changed.emit()

    def add_layer(self, name: str, is_nearer: bool) -> None:
        """Add an empty layer in front of all the others, or behind them."""
        self.end_stroke()
        layers = self.scene.layers
        if len(layers) < MAX_LAYERS:
            known = [0.4 if layer.distance is None else layer.distance for layer in layers]
            distance = max(min(known) - 0.4, 0) if is_nearer else min(max(known) + _LAYER_SPACING, 1)
            new = Layer(np.zeros_like(self.layer.labels), round(distance, 2), name=name)
            layers = (*layers, new) if is_nearer else (new, *layers)
            self.commit(replace(self.scene, layers=layers), active=layers.index(new))

    def remove_layer(self) -> None:
        self.end_stroke()
        if layers := tuple(layer for layer in self.scene.layers if layer is not self.layer):
            self.commit(replace(self.scene, layers=layers), active=min(self.active, len(layers) - 1))

    def move_layer(self, step: int) -> None:
        """Bring the layer nearer (1), or send it farther (-1). Two layers with set distances exchange them."""
        self.end_stroke()
        layers, here, there = list(self.scene.layers), self.active, self.active + step
        if 0 <= there < len(layers):
            mine, other = layers[here], layers[there]
            if mine.distance is not None and other.distance is not None:
                mine, other = replace(mine, distance=other.distance), replace(other, distance=mine.distance)
            layers[here], layers[there] = other, mine
            self.commit(replace(self.scene, layers=tuple(layers)), active=there)

    def adjust_layer(self, index: int, gesture: object = None, **changes: Any) -> None:
        self.end_stroke()
        if any(getattr(self.scene.layers[index], name) != value for name, value in changes.items()):
            self.commit(with_layer(self.scene, index, **changes), gesture)

    def select(self, selection: Selection | None) -> None:
        self.end_stroke()
        self.selection, self._floating = selection, None
        self.changed.emit()

    def lift(self) -> Floating:
        """Return what is selected, ready to be placed. Nothing changes until it is set down."""
        self.end_stroke()
        assert self.selection
        if not self._floating:
            target = self._target_of_selection()
            beneath, cutting = cut(self.scene, target, self.selection)
            self._floating = Floating(beneath, target, cutting, self.scene.layers[target.index], Placement())
        return self._floating

    def set_down(self, floating: Floating, gesture: object = None) -> None:
        self.draft = None
        scene, selection = floating.set_down()
        self.commit(scene, gesture, selection, floating.target.index)
        self._floating = floating

    def paste(self, cutting: Cutting, placement: Placement) -> None:
        self.end_stroke()
        self.set_down(Floating(self.scene, Target(self.active, self.locked), cutting, None, placement))

    def delete_selection(self) -> None:
        self.end_stroke()
        if self._floating and self.is_floating:
            self.commit(self._floating.beneath)
        elif self.selection:
            self.commit(cut(self.scene, self._target_of_selection(), self.selection, close_gap=False)[0])
        self.select(None)

    def _target_of_selection(self) -> Target:
        """A lasso round something on another layer, and nothing on this one, means that other layer."""
        index, region = self.active, self.target.within
        if region and not (area := region.area.clipped(self.scene.bounds)).is_empty:
            layers, where = list(enumerate(self.scene.layers)), region.over(area)
            held = [place for place, layer in layers if layer.visible and layer.labels[area.slices][where].any()]
            index = index if index in held or not held else held[-1]
        return Target(index, self.locked)

    def _restore(self, packed: PackedScene, active: int) -> None:
        (opened, as_opened), self.active = self._opened, active
        if self._floating and self.selection and self.selection.region:
            self.selection = None  # Its outline would stay where the undone move left it.
        self._set_scene(opened.scene if packed is as_opened else packed.unpacked(self.scene, self.packed), packed)

    def _set_scene(self, scene: Scene, packed: PackedScene) -> None:
        if scene.bounds != self.scene.bounds:
            self.painting, self.selection = Painting(blank_paper(scene), None), None
        self.scene, self.packed = scene, packed
        self._drop_clicked_scenery()
        present = set(map(id, items_of(scene)))
        if self.selection and not self.selection.is_lasso and not present.issuperset(map(id, self.selection.items)):
            self.selection = None

    def _drop_clicked_scenery(self) -> None:
        self._floating = None
        if self.selection and self.selection.region and not self.selection.is_lasso:
            self.selection = None

    def _assign(self, values: dict[str, object]) -> None:
        super()._assign(values)
        if "models" in values:
            self.painting = Painting(self.painting.pixels, None)

    def _show_stored_if_unedited(self) -> None:
        """The weights that painted it may be gone."""
        opened, as_opened = self._opened
        if self.packed is as_opened and self.models == opened.models and not opened.is_pending:
            self.painting = self._stored_painting()
        self.changed.emit()

    def _stored_painting(self) -> Painting:
        opened = self._opened[0]
        if opened.is_pending:
            return Painting(opened.painting.copy(), None)
        return Painting(opened.painting.copy(), opened.scene, opened.painted_by, opened.is_format_1)
