from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from core_models import __version__
from desktop_app.language import LANGUAGES, tr
from desktop_app.widgets.controls import action

if TYPE_CHECKING:
    from desktop_app.window.main_window import MainWindow


class Menus:
    """The menu bar, and the actions that the top bar shares with it."""

    def __init__(self, window: "MainWindow") -> None:
        self._window = window
        self._need_document: list[QAction] = []
        self._tools_of: object = None
        bar = window.menuBar()
        self._fill_file(bar.addMenu(tr("&File")))
        self._fill_edit(bar.addMenu(tr("&Edit")))
        self._tools = bar.addMenu(tr("&Tools"))
        self._fill_view(bar.addMenu(tr("&View")))
        self._fill_model(bar.addMenu(tr("&Model")))
        about = tr(
            "Danqing {version}. The code is MIT licensed; the bundled weights are for non-commercial use. "
            "Photos never leave this machine.",
            version=__version__,
        )
        self._add(bar.addMenu(tr("&Help")), tr("About Danqing"), lambda: window.say(about), always=True)

    def refresh(self) -> None:
        workspace = self._window.workspace
        own = [*workspace.tool_actions.values(), *workspace.commands]
        if self._tools_of is not workspace:
            self._tools_of = workspace
            for old in self._tools.actions():
                self._tools.removeAction(old)
            self._tools.addActions(own)
        # An empty workspace's commands leave the menu, and so their keys do nothing.
        for each in own:
            each.setVisible(workspace.has_document)
        self._tools.menuAction().setEnabled(workspace.has_document)
        for each in self._need_document:
            each.setEnabled(workspace.has_document)
        for each in self.enlarged_exports:
            each.setVisible(workspace.task == "landscape")
        if workspace.has_document:
            self.undo.setEnabled(workspace.document.history.can_undo)
            self.redo.setEnabled(workspace.document.history.can_redo)

    def _add(
        self,
        menu: QMenu,
        text: str,
        on_trigger: Callable[[], object],
        keys: str = "",
        icon: str = "",
        always: bool = False,
    ) -> QAction:
        menu.addAction(made := action(self._window, text, on_trigger, keys, icon))
        if not always:
            self._need_document.append(made)
        return made

    def _fill_file(self, menu: QMenu) -> None:
        window, files, add = self._window, self._window.files, partial(self._add, menu)
        new = menu.addMenu(tr("New Landscape"))
        for group in (window.landscape.new_canvases, window.landscape.starters, [window.landscape.trace]):
            new.addActions(group)
            new.addSeparator()
        window.landscape.new_canvases[0].setShortcut("Ctrl+N")
        self.open = add(tr("Open…"), files.choose_file, "Ctrl+O", "folder-open-outline", always=True)
        self.recent = menu.addMenu(tr("Open Recent"))
        self.recent.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self.save = add(tr("Save Project"), lambda: files.save(window.workspace), "Ctrl+S", "content-save-outline")
        self.save_as = add(tr("Save Project As…"), lambda: files.save(window.workspace, rename=True), "Ctrl+Shift+S")
        self.export = add(tr("Export…"), lambda: files.export(window.workspace), "Ctrl+E", "export-variant")
        self.enlarged_exports = [
            add(tr("Export at {times}× for Print…", times=times), partial(files.export, window.landscape, times))
            for times in (2, 4)
        ]
        menu.addSeparator()
        self.batch = add(tr("Batch…"), window.show_batch, "Ctrl+B", "image-multiple-outline", always=True)
        menu.addSeparator()
        add(tr("Quit"), window.close, "Ctrl+Q", always=True)

    def _fill_recent(self) -> None:
        self.recent.clear()
        for path in self._window.preferences.recent_files:
            item = action(self.recent, path.name.replace("&", "&&"), partial(self._window.open_dropped, [path]))
            self.recent.addAction(item)
        if self.recent.isEmpty():
            self.recent.addAction(tr("Nothing yet")).setEnabled(False)

    def _fill_edit(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        self.undo = add(tr("Undo"), lambda: window.workspace.undo(), "Ctrl+Z", "undo")
        self.redo = add(tr("Redo"), lambda: window.workspace.redo(), "Ctrl+Shift+Z; Ctrl+Y", "redo")
        menu.addSeparator()
        self.copy = add(tr("Copy Result"), window.copy, "Ctrl+C")
        self.paste = add(tr("Paste as New Picture"), window.paste, "Ctrl+V", always=True)

    def _fill_view(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        self.tabs: dict[str, QAction] = {}
        group = QActionGroup(window)
        for number, (task, workspace) in enumerate(window.workspaces.items(), 2):
            tab = add(
                tr(workspace.title), partial(window.switch_to, task), f"F{number}", workspace.icon_name, always=True
            )
            tab.setCheckable(True)
            self.tabs[task] = group.addAction(tab)
        menu.addSeparator()
        add(tr("Zoom In"), lambda: window.workspace.viewport.zoom(1.4), "Ctrl++; Ctrl+=")
        add(tr("Zoom Out"), lambda: window.workspace.viewport.zoom(1 / 1.4), "Ctrl+-")
        add(tr("Fit to Window"), lambda: window.workspace.viewport.fit(), "Ctrl+0")
        add(tr("Actual Pixels"), lambda: window.workspace.viewport.zoom(1 / window.zoom), "Ctrl+1")
        menu.addSeparator()
        system = {"": tr("Follow the System")}
        self.themes = self._choices(
            menu.addMenu(tr("Theme")), "theme", system | {"light": tr("Light"), "dark": tr("Dark")}, window.apply_theme
        )
        restart = partial(window.say, "The language changes the next time Danqing starts.  下次启动丹青时切换语言。")
        self.languages = self._choices(menu.addMenu("Language 语言"), "language", system | LANGUAGES, restart)

    def _choices(
        self, menu: QMenu, key: str, names: Mapping[str, str], on_choice: Callable[[], object]
    ) -> dict[str, QAction]:
        preferences, group = self._window.preferences, QActionGroup(menu)

        def choose(value: str) -> None:
            preferences.set(key, value)
            on_choice()

        choices = {value: self._add(menu, name, partial(choose, value), always=True) for value, name in names.items()}
        for value, choice in choices.items():
            group.addAction(choice).setCheckable(True)
            choice.setChecked(value == preferences.get(key))
        return choices

    def _fill_model(self, menu: QMenu) -> None:
        window, add = self._window, partial(self._add, menu)
        add(tr("Load Weights…"), window.choose_weights)
        menu.addSeparator()
        add(tr("Choose Encoder Folder…"), window.choose_encoder_folder, always=True)
