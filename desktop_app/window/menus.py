from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar

from core_models import __version__
from desktop_app.config.language import LANGUAGES, tr
from desktop_app.config.preferences import Preferences
from desktop_app.widgets.controls import action
from desktop_app.window.help import GUIDES, KEYS, HelpWindow, KeyGroups
from desktop_app.window.workspace_stack import PAGES, WorkspaceStack

if TYPE_CHECKING:
    from desktop_app.window.workbench import Workbench


@dataclass(frozen=True)
class WindowCommands:
    """What the menus ask of the window as a whole."""

    paste: Callable[[], object]
    open_paths: Callable[[Sequence[Path]], object]
    show_batch: Callable[[], object]
    apply_theme: Callable[[], object]
    say: Callable[[str], object]
    quit: Callable[[], object]


class Menus:
    """The menu bar, and the actions that the top bar shares with it."""

    def __init__(
        self,
        bar: QMenuBar,
        stack: WorkspaceStack,
        bench: "Callable[[], Workbench]",
        preferences: Preferences,
        commands: WindowCommands,
        new_landscape: Sequence[Sequence[QAction]],
        model_menu: QMenu,
    ) -> None:
        self._bar, self._stack, self._bench = bar, stack, bench
        self._preferences, self._commands = preferences, commands
        self._need_document: list[QAction] = []
        self._need_photo: list[QAction] = []
        self._tools_of: object = None
        self.help: HelpWindow | None = None
        self._fill_file(bar.addMenu(tr("&File")), new_landscape)
        self._fill_edit(bar.addMenu(tr("&Edit")))
        self._tools = bar.addMenu(tr("&Tools"))
        self._fill_view(bar.addMenu(tr("&View")))
        bar.addMenu(model_menu)
        stack.changed.connect(self._refresh)
        self._fill_help(bar.addMenu(tr("&Help")))

    def _refresh(self) -> None:
        workspace, tab = self._stack.shown, self._stack.page.tab
        self.tabs[tab].setChecked(True)
        self._other_page.setVisible(tab == "landscape")
        is_drawing = self._stack.task == "landscape"
        self._other_page.setText(tr("Edit a Painting Instead") if is_drawing else tr("Draw a Landscape Instead"))
        if self._tools_of is not workspace:  # An empty workspace's commands leave the menu, so their keys do nothing.
            self._tools_of = workspace
            own = [*workspace.tool_actions.values(), *workspace.commands] if workspace else []
            self._fill_tools(own, workspace.submenus if workspace else {})
        for each in (self._tools.menuAction(), *self._need_document):
            each.setEnabled(workspace is not None)
        for each in self._need_photo:
            each.setVisible(tab != "landscape")
        for each in self._enlarged_exports:
            each.setVisible(is_drawing)
        landscape = workspace.editor.document if workspace and workspace.task == "landscape" else None
        self._copy.setText(tr("Copy Selection") if landscape and landscape.selection else tr("Copy Result"))
        self._paste.setText(tr("Paste") if landscape else tr("Paste as New Picture"))
        if workspace:
            self.undo.setEnabled(workspace.editor.document.history.can_undo)
            self.redo.setEnabled(workspace.editor.document.history.can_redo)

    def _fill_tools(self, actions: Sequence[QAction], titles: Mapping[QAction, str]) -> None:
        """Plain tools come first, then the submenus, then plain commands."""
        for old in self._tools.findChildren(QMenu):
            old.clear()  # At once, or its keys would clash with those of the next workspace.
            old.deleteLater()
        self._tools.clear()
        plain = [each for each in actions if each not in titles]
        self._tools.addActions([each for each in plain if each.actionGroup()])
        self._tools.addSeparator()
        for title in dict.fromkeys(titles[each] for each in actions if each in titles):
            self._tools.addMenu(title).addActions([each for each in actions if titles.get(each) == title])
        self._tools.addSeparator()
        self._tools.addActions([each for each in plain if not each.actionGroup()])

    def _add(
        self,
        menu: QMenu,
        text: str,
        on_trigger: Callable[[], object],
        keys: str = "",
        icon: str = "",
        always: bool = False,
    ) -> QAction:
        menu.addAction(made := action(self._bar, text, on_trigger, keys, icon))
        if not always:
            self._need_document.append(made)
        return made

    def _fill_file(self, menu: QMenu, new_landscape: Sequence[Sequence[QAction]]) -> None:
        stack, bench, add = self._stack, self._bench, partial(self._add, menu)
        new = menu.addMenu(tr("New Landscape"))
        for group in new_landscape:
            new.addActions(group)
            new.addSeparator()
        self._new_landscape = new_landscape[0][0]
        self._new_landscape.setShortcut("Ctrl+N")
        self.open = add(
            tr("Open…"), lambda: bench().files.choose_file(stack.task), "Ctrl+O", "folder-open-outline", True
        )
        self.recent = menu.addMenu(tr("Open Recent"))
        self.recent.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self.save = add(tr("Save Project"), self._save, "Ctrl+S", "content-save-outline")
        add(tr("Save Project As…"), partial(self._save, rename=True), "Ctrl+Shift+S")
        self.export = add(tr("Export…"), self._export, "Ctrl+E", "export-variant")
        self._enlarged_exports = [
            add(tr("Export at {times}× for Print…", times=scale), partial(self._export, scale)) for scale in (2, 4)
        ]
        menu.addSeparator()
        self._need_photo.append(add(tr("Save Recipe…"), lambda: bench().save_recipe()))
        self.batch = add(tr("Batch…"), self._commands.show_batch, "Ctrl+B", "image-multiple-outline", always=True)
        menu.addSeparator()
        add(tr("Quit"), self._commands.quit, "Ctrl+Q", always=True)

    def _save(self, rename: bool = False) -> None:
        self._bench().files.saver.save(self._stack.editor(), rename)

    def _export(self, *scale: int) -> None:
        self._bench().export(*scale)

    def _fill_recent(self) -> None:
        self.recent.clear()
        for path in self._preferences.paths("recent"):
            item = action(self.recent, path.name.replace("&", "&&"), partial(self._commands.open_paths, [path]))
            self.recent.addAction(item)
        if self.recent.isEmpty():
            self.recent.addAction(tr("Nothing yet")).setEnabled(False)

    def _fill_edit(self, menu: QMenu) -> None:
        stack, commands, add = self._stack, self._commands, partial(self._add, menu)
        self.undo = add(tr("Undo"), lambda: stack.editor().undo(), "Ctrl+Z", "undo")
        self.redo = add(tr("Redo"), lambda: stack.editor().redo(), "Ctrl+Shift+Z; Ctrl+Y", "redo")
        menu.addSeparator()
        self._copy = add(tr("Copy Result"), lambda: self._bench().copy(), "Ctrl+C")
        self._paste = add(tr("Paste as New Picture"), commands.paste, "Ctrl+V", always=True)
        menu.addSeparator()
        self._need_photo.append(add(tr("Caption, Credit and Date…"), lambda: self._bench().edit_caption(), "Ctrl+I"))

    def _fill_view(self, menu: QMenu) -> None:
        stack, commands, add = self._stack, self._commands, partial(self._add, menu)
        self.tabs: dict[str, QAction] = {}
        group = QActionGroup(menu)
        for number, task in enumerate(stack.tabs, 2):
            page = PAGES[task]
            tab = add(tr(page.title), partial(stack.show_tab, task), f"F{number}", page.icon_name, True)
            tab.setCheckable(True)
            self.tabs[task] = group.addAction(tab)
        self._other_page = add(tr("Edit a Painting Instead"), stack.turn_page, "Shift+F4", always=True)
        menu.addSeparator()
        add(tr("Zoom In"), lambda: stack.front.viewport.zoom(1.4), "Ctrl++; Ctrl+=")
        add(tr("Zoom Out"), lambda: stack.front.viewport.zoom(1 / 1.4), "Ctrl+-")
        add(tr("Fit to Window"), lambda: stack.front.viewport.fit(), "Ctrl+0")
        add(tr("Actual Pixels"), lambda: stack.front.viewport.zoom_to(1 / menu.devicePixelRatioF()), "Ctrl+1")
        menu.addSeparator()
        system = {"": tr("Follow the System")}
        self.themes = self._choices(
            menu.addMenu(tr("Theme")),
            "theme",
            system | {"light": tr("Light"), "dark": tr("Dark")},
            commands.apply_theme,
        )
        restart = partial(commands.say, "The language changes the next time Danqing starts.  下次启动丹青时切换语言。")
        self.languages = self._choices(menu.addMenu("Language 语言"), "language", system | LANGUAGES, restart)

    def _fill_help(self, menu: QMenu) -> None:
        add = partial(self._add, menu, always=True)
        add(tr("Guide to This Workspace"), lambda: self._show_help(self._stack.page.guide), "F1")
        guides = menu.addMenu(tr("Guides"))
        for name, title in GUIDES.items():
            if name != KEYS:
                self._add(guides, tr(title), partial(self._show_help, name), always=True)
        add(tr("Keys"), partial(self._show_help, KEYS), "Ctrl+/")
        menu.addSeparator()
        about = tr(
            "Danqing {version}. The code is MIT licensed; the bundled weights are for non-commercial use. "
            "Photos never leave this machine.",
            version=__version__,
        )
        add(tr("About Danqing"), lambda: self._commands.say(about))

    def _show_help(self, page: str) -> None:
        self.help = self.help or HelpWindow(self._bar.window(), self._key_groups)
        self.help.show_page(page)

    def _key_groups(self) -> KeyGroups:
        front, shared = self._stack.front, [*self.tabs.values(), self._new_landscape, *self._bar.findChildren(QAction)]
        return {
            tr(self._stack.page.title): [*front.tool_actions.values(), *front.commands],
            tr("Everywhere"): [each for each in shared if each.isVisible()],
        }

    def _choices(
        self, menu: QMenu, key: str, names: Mapping[str, str], on_choice: Callable[[], object]
    ) -> dict[str, QAction]:
        preferences, group = self._preferences, QActionGroup(menu)

        def choose(value: str) -> None:
            preferences.set(key, value)
            on_choice()

        choices = {value: self._add(menu, name, partial(choose, value), always=True) for value, name in names.items()}
        for value, choice in choices.items():
            group.addAction(choice).setCheckable(True)
            choice.setChecked(value == preferences.get(key))
        return choices
