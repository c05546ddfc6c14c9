"""The open painting: its selection, its picture on the screen, and the jobs that carry out its edits."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial, reduce
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from core_models import hub
from core_models.bounds import Bounds
from core_models.colorize.regions.download import find_sam
from core_models.errors import DanqingError
from core_models.landscape.editing.edits import SETTINGS_OF, Action, Edit, EditSettings, Foliage, Patch
from core_models.landscape.editing.masses import Masses
from core_models.landscape.editing.single_trees import tree_at
from core_models.landscape.editing.study import unit_of
from core_models.landscape.reading import Part
from core_models.progress import Progress
from desktop_app.config.language import sentence, tr
from desktop_app.documents.painting import PaintingDocument
from desktop_app.documents.regions import Region
from desktop_app.editors.editor import Editor
from desktop_app.editors.pyramid import Pyramid
from desktop_app.scheduling.scheduler import Lane, Scheduler
from desktop_app.snapshots.painting import PaintingSnapshot

if TYPE_CHECKING:
    from core_models.colorize.regions.sam import Sam


class PaintingEditor(Editor[PaintingDocument]):
    kind = "painting"

    def __init__(self, scheduler: Scheduler) -> None:
        super().__init__(scheduler)
        self.foliage: Foliage | None = None
        """The colour of the next tree. None is the painting's own."""
        self._settings = EditSettings()
        self._choice = 0, -1
        """How many edits there were when one was chosen, and its index."""
        self.selection: Region | None = None
        self.masses: Masses | None = None
        self.before: Pyramid | None = None
        self.after: Pyramid | None = None
        self._shown: tuple[Patch, ...] = ()
        self._in_hand: Edit | None = None
        self._trees: list[Region] = []
        """Those that clicks have put in the selection."""
        self._last_mass: tuple[object, Region | None] = None, None
        """The pointer asks for the same one at every move."""
        self._waiting: deque[Callable[[], None]] = deque()
        """What was asked for while a tree was being outlined."""
        self._sam_folder: Path | None = None
        self._has_tried_download = False

    @property
    def is_outlining(self) -> bool:
        return self.is_busy("tree")

    def in_turn(self, step: Callable[[], None]) -> None:
        """Do something with the selection, once the tree that was last clicked is in it."""
        self._waiting.append(step)
        self._go_on()

    def _go_on(self) -> None:
        while self._waiting and not self.is_outlining:
            self._waiting.popleft()()
        self.changed.emit()

    def select(self, region: Region, adding: bool = True) -> None:
        """Add a region to the selection, or take it away."""
        area = region.area.joined(self.selection.area) if self.selection else region.area
        where = self.selection.over(area) if self.selection else np.zeros((area.height, area.width), bool)
        where[region.over(area)] = adding
        chosen = Region.of(where)
        self.selection = chosen and Region(chosen.area.moved(area.left, area.top), chosen.where)
        self.changed.emit()

    def deselect(self) -> None:
        self.cancel("tree")
        self._waiting.clear()
        self.selection, self._trees = None, []
        self.changed.emit()

    def undo(self) -> None:
        """What still waits for its tree is the last thing that was done."""
        self.deselect() if self._waiting else super().undo()

    def selected_parts(self) -> list[Part]:
        """Return what the selection is read as, the largest share first. A loop's margin of paper is not counted."""
        if not (self.selection and (work := self.document.snapshot()).reading):
            return []
        counts = np.bincount(work.within(self.selection.area).parts[self.selection.where], minlength=len(Part))
        counts[Part.PAPER] *= counts[Part.PAPER] > 0.9 * counts.sum()
        return [Part(each) for each in np.argsort(-counts) if counts[each] > 0.2 * counts.sum()]

    def mass_at(self, x: int, y: int) -> Region | None:
        """Within a tree that a click has taken, it is that tree's grove."""
        if not self.masses:
            return None
        tree = self._taken_tree(x, y)
        spot = self.masses.in_grove(x, y, tree.area) if tree else (x, y)
        return spot and self._mass(self.masses, *spot)

    def _mass(self, masses: Masses, x: int, y: int) -> Region | None:
        if self._last_mass[0] != (key := (masses, masses.number_at(x, y))):
            self._last_mass = key, (found := masses.at(x, y)) and Region(*found)
        return self._last_mass[1]

    def offered_at(self, x: int, y: int) -> Region | None:
        """Return what a click would add. None if nothing, or if only SAM can tell."""
        if self.is_outlining or (self._can_outline(x, y) and not self.is_selected(x, y)):
            return None
        mass = self.mass_at(x, y)
        return None if mass and self.selection and self.selection.over(mass.area)[mass.where].all() else mass

    def _taken_tree(self, x: int, y: int) -> Region | None:
        return next((each for each in self._trees if each.contains(x, y)), None)

    @property
    def is_fetching_sam(self) -> bool:
        return self.is_busy("sam")

    def is_selected(self, x: int, y: int) -> bool:
        return bool(self.selection and self.selection.contains(x, y))

    def click(self, x: int, y: int, is_taking_away: bool) -> None:
        """Clicks on one spot select a tree, and then its grove. Only one on bare paper lets go."""
        if is_taking_away and (tree := self._taken_tree(x, y)):
            self._take_tree(x, y, is_taking_away, tree)
        elif self._can_outline(x, y) and self.is_selected(x, y) == is_taking_away:
            job = partial(_tree_at, self.document.snapshot(), self._sam_folder, x, y)
            done = partial(self._take_tree, x, y, is_taking_away)
            self.submit(Lane.OUTLINES, "tree", job, done, tr("Outlining the tree…"), partial(self._sam_failed, done))
        else:
            self._take_mass(x, y, is_taking_away)

    def _can_outline(self, x: int, y: int) -> bool:
        return bool(self._sam_folder and self.masses and self.masses.may_be_tree(x, y))

    def _take_tree(self, x: int, y: int, is_taking_away: bool, tree: Region | None) -> None:
        if tree:
            self._trees = [each for each in self._trees if each is not tree] + [tree] * (not is_taking_away)
            self.select(tree, adding=not is_taking_away)
        else:
            self._take_mass(x, y, is_taking_away)
        self._go_on()

    def _take_mass(self, x: int, y: int, is_taking_away: bool) -> None:
        if region := self.mass_at(x, y):
            self.select(region, adding=not is_taking_away)
        elif not (is_taking_away or self.is_selected(x, y) or self._can_outline(x, y)):
            self.selection, self._trees = None, []
        if Part.TREES in self.selected_parts():
            self._download_sam()

    def edit(self, action: Action, region: Region, foliage: Foliage | None = None, part: Part = Part.PAPER) -> None:
        if region.where.any():
            self._settings, mask = self.settings, region.where.astype(np.uint8)
            self.document.add(Edit(action, region.area, mask, foliage, part, settings=self._settings))

    def edit_selection(self, action: Action, foliage: Foliage | None = None, part: Part = Part.PAPER) -> None:
        def make() -> None:
            if region := self.selection:
                self.selection, self._trees = None, []
                self.edit(action, region, foliage, part)

        self.in_turn(make)

    @property
    def chosen_index(self) -> int:
        """That of the edit which the controls change: the last, unless another has been chosen. -1 if there is none."""
        return self._choice[1]

    @property
    def chosen(self) -> Edit | None:
        return self.document.edits[self.chosen_index] if self.chosen_index >= 0 else None

    def choose(self, index: int) -> None:
        self._choice = len(self.document.edits), index
        self.changed.emit()

    @property
    def settings(self) -> EditSettings:
        """Those that the chosen edit has, and for the rest what was last used. The next edit gets them."""
        if not (edit := self.chosen):
            return self._settings
        return replace(
            self._settings, **{name: getattr(edit.settings, name) for name in SETTINGS_OF.get(edit.action, ())}
        )

    def set(self, gesture: object, **values: Any) -> None:
        """Change settings, and paint the chosen edit again if it has them."""
        self._settings = replace(self.settings, **values)
        edit = self.chosen
        if edit and any(
            getattr(edit.settings, name) != getattr(self._settings, name) for name in SETTINGS_OF.get(edit.action, ())
        ):
            self.document.revise(self.chosen_index, replace(edit, settings=self._settings), gesture)

    def vary(self) -> None:
        if (edit := self.chosen) and edit.is_random:
            self.document.revise(self.chosen_index, replace(edit, seed=edit.seed + 1))

    def take_back(self) -> None:
        if self.chosen:
            self.document.revise(self.chosen_index, None)

    def _open(self, snapshot: PaintingSnapshot) -> PaintingDocument:
        self.selection = self.masses = self.before = self.after = self._in_hand = self._sam_folder = None
        self._trees, self._waiting, self._has_tried_download = [], deque(), False
        self._last_mass = None, None
        self._settings, self._choice = EditSettings(), (0, -1)
        self.brush_size, self._shown = max(min(snapshot.source.size) // 20, 4), ()
        self.submit(Lane.SCREEN, "picture", lambda _: Pyramid.of(snapshot.source), self._show_source)
        return PaintingDocument(snapshot)

    def _show_source(self, pyramid: Pyramid) -> None:
        self.before, self.after = pyramid, pyramid.copy()
        self._document_changed()

    def _document_changed(self) -> None:
        work = self.document.snapshot()
        if len(work.edits) != self._choice[0]:
            self._choice = len(work.edits), len(work.edits) - 1
        # While an edit is painted again its old paint stays, or a slider would make it flicker.
        if not work.is_pending or set(self._shown) <= set(work.patches):
            self._show_patches(work)
        edit = work.edits[len(work.patches)] if work.is_pending else None
        if not work.reading:
            if not self.is_busy("work") and self.after:
                self.submit(
                    Lane.MODELS, "work", partial(work.read, self.engines), self._read, tr("Reading the painting…")
                )
        elif edit is None:
            self.cancel("work")
        elif edit is not self._in_hand or not self.is_busy("work"):
            job, failed = partial(work.advanced, self.engines), partial(self._failed, edit)
            self.submit(Lane.MODELS, "work", job, self._done, tr("Painting…"), failed)
        self._in_hand = edit
        super()._document_changed()

    def _show_patches(self, work: PaintingSnapshot) -> None:
        if not (self.after and work.reading):
            return
        changed = set(work.patches) ^ set(self._shown)
        if changed:
            area, source = reduce(Bounds.joined, (patch.area for patch in changed)), work.source
            alpha = None if source.alpha is None else source.alpha[area.slices]
            self.after.redraw(area, replace(source, pixels=work.within(area).pixels, alpha=alpha))
        if changed or not (self.masses or self.is_busy("masses")):
            self._find_masses()
        self._shown = work.patches

    def _find_masses(self) -> None:
        self.submit(Lane.SCREEN, "masses", partial(_masses_of, self.document.snapshot()), self._show_masses)

    def _find_sam(self) -> None:
        """It takes seconds to load, which the first click should not wait for. That click reports any failure."""
        if folder := find_sam(self.engines.encoder_folder):
            self._sam_folder = folder
            self.submit(Lane.OUTLINES, "load", lambda _: _sam_in(folder), lambda _: None, on_failure=lambda _: None)
        self.changed.emit()

    def _sam_failed(self, take: Callable[[None], None], error: DanqingError) -> None:
        self._sam_folder, self._has_tried_download = None, True
        self._no_trees(error)
        take(None)

    def _no_trees(self, error: DanqingError) -> None:
        advice = tr("Until then a click takes a whole grove. Draw round a single tree.")
        self.noticed.emit(f"{sentence(error)} {advice}", [])
        self.changed.emit()

    def _download_sam(self) -> None:
        if not (self._sam_folder or self._has_tried_download or self.engines.encoder_folder):
            self._has_tried_download, label = True, tr("Downloading {name}, once only…", name=hub.SAM2.repo)
            self.submit(
                Lane.DOWNLOADS, "sam", partial(hub.fetch, hub.SAM2), lambda _: self._find_sam(), label, self._no_trees
            )
            self.changed.emit()

    def _show_masses(self, masses: Masses) -> None:
        if not self.masses:
            self._find_sam()
        self.masses = masses
        self.changed.emit()

    def _read(self, work: PaintingSnapshot) -> None:
        if work.reading and work.reading.is_photograph:
            self.noticed.emit(tr("This looks like a photograph, so its rocks and trees may be read wrongly."), [])
        self._done(work)

    def _done(self, work: PaintingSnapshot) -> None:
        self.document.take_work(work)
        self._document_changed()

    def _failed(self, edit: Edit, error: DanqingError) -> None:
        """An edit that cannot be made changes nothing. Left pending, it would hold up all that come after it."""
        self.document.pass_over(edit)
        self._document_changed()
        self.noticed.emit(sentence(error), [])


def _masses_of(work: PaintingSnapshot, progress: Progress) -> Masses:
    assert work.reading
    return Masses(work.within(Bounds.of(work.source.pixels)), unit_of(work.reading))


@lru_cache(1)
def _sam_in(folder: Path) -> "Sam":
    from core_models.colorize.regions.sam import Sam  # They load torch.
    from core_models.runtime.device import CPU

    (sam := Sam(lambda: folder, CPU)).load()
    return sam


def _tree_at(work: PaintingSnapshot, folder: Path | None, x: int, y: int, progress: Progress) -> Region | None:
    assert work.reading and folder
    painting = work.within(Bounds.of(work.source.pixels))
    found = tree_at(_sam_in(folder), painting, unit_of(work.reading), x, y, progress)
    return found and Region(*found)
