from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu, QMenuBar

from core_models import __version__
from desktop_app.config.language import LANGUAGES, tr
from desktop_app.editors.landscape.editor import LandscapeEditor
from desktop_app.editors.photo import PhotoEditor
from desktop_app.widgets.controls import action
from desktop_app.window.export import flow
from desktop_app.window.files import Files
from desktop_app.window.help import KEYS, PAGES, HelpWindow, KeyGroups
from desktop_app.window.workspace_stack import WorkspaceStack


@dataclass(frozen=True)
class WindowCommands:
    """What the menus ask of the window as a whole."""

    copy: Callable[[], object]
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
        files: Files,
        commands: WindowCommands,
        new_landscape: Sequence[Sequence[QAction]],
        model_menu: QMenu,
    ) -> None:
        self._bar, self._stack, self._files, self._commands = bar, stack, files, commands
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
        workspace, editor = self._stack.front, self._stack.front.editor
        self.tabs[workspace.tab].setChecked(True)
        self._other_page.setVisible(workspace.tab == "landscape")
        own = [*workspace.tool_actions.values(), *workspace.commands]
        if self._tools_of is not workspace:
            self._tools_of = workspace
            self._fill_tools(own, workspace.submenus)
        # An empty workspace's commands leave the menu, and so their keys do nothing.
        for each in own:
            each.setVisible(editor.has_document)
        self._tools.menuAction().setEnabled(editor.has_document)
        for each in self._need_document:
            each.setEnabled(editor.has_document)
        for each in self._need_photo:
            each.setVisible(isinstance(editor, PhotoEditor))
        for each in self._enlarged_exports:
            each.setVisible(workspace.task == "landscape")
        landscape = editor.document if isinstance(editor, LandscapeEditor) and editor.has_document else None
        self._copy.setText(tr("Copy Selection") if landscape and landscape.selection else tr("Copy Result"))
        self._paste.setText(tr("Paste") if landscape else tr("Paste as New Picture"))
        if editor.has_document:
            self.undo.setEnabled(editor.document.history.can_undo)
            self.redo.setEnabled(editor.document.history.can_redo)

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

    def _add_for_photos(self, menu: QMenu, text: str, command: flow.Command, keys: str = "") -> None:
        self._need_photo.append(self._add(menu, text, partial(self._run_on_photo, command), keys))

    def _run_on_photo(self, command: flow.Command) -> None:
        if isinstance(editor := self._stack.editor(), PhotoEditor):
            command(self._bar.window(), self._files, editor)

    def _fill_file(self, menu: QMenu, new_landscape: Sequence[Sequence[QAction]]) -> None:
        stack, files, saver, add = self._stack, self._files, self._files.saver, partial(self._add, menu)
        new = menu.addMenu(tr("New Landscape"))
        for group in new_landscape:
            new.addActions(group)
            new.addSeparator()
        self._new_landscape = new_landscape[0][0]
        self._new_landscape.setShortcut("Ctrl+N")
        self.open = add(tr("Open…"), lambda: files.choose_file(stack.front.task), "Ctrl+O", "folder-open-outline", True)
        self.recent = menu.addMenu(tr("Open Recent"))
        self.recent.aboutToShow.connect(self._fill_recent)
        menu.addSeparator()
        self.save = add(tr("Save Project"), lambda: saver.save(stack.editor()), "Ctrl+S", "content-save-outline")
        add(tr("Save Project As…"), lambda: saver.save(stack.editor(), rename=True), "Ctrl+Shift+S")
        self.export = add(tr("Export…"), self._export, "Ctrl+E", "export-variant")
        self._enlarged_exports = [
            add(tr("Export at {times}× for Print…", times=scale), partial(self._export, scale)) for scale in (2, 4)
        ]
        menu.addSeparator()
        self._add_for_photos(menu, tr("Save Recipe…"), flow.save_recipe)
        self.batch = add(tr("Batch…"), self._commands.show_batch, "Ctrl+B", "image-multiple-outline", always=True)
        menu.addSeparator()
        add(tr("Quit"), self._commands.quit, "Ctrl+Q", always=True)

    def _export(self, *scale: int) -> None:
        if export := self._stack.front.export_flow:
            export(*scale)
        elif self._stack.front.confirm_export():
            self._run_on_photo(flow.export_photo)

    def _fill_recent(self) -> None:
        self.recent.clear()
        for path in self._files.preferences.paths("recent"):
            item = action(self.recent, path.name.replace("&", "&&"), partial(self._commands.open_paths, [path]))
            self.recent.addAction(item)
        if self.recent.isEmpty():
            self.recent.addAction(tr("Nothing yet")).setEnabled(False)

    def _fill_edit(self, menu: QMenu) -> None:
        stack, commands, add = self._stack, self._commands, partial(self._add, menu)
        self.undo = add(tr("Undo"), lambda: stack.editor().undo(), "Ctrl+Z", "undo")
        self.redo = add(tr("Redo"), lambda: stack.editor().redo(), "Ctrl+Shift+Z; Ctrl+Y", "redo")
        menu.addSeparator()
        self._copy = add(tr("Copy Result"), commands.copy, "Ctrl+C")
        self._paste = add(tr("Paste as New Picture"), commands.paste, "Ctrl+V", always=True)
        menu.addSeparator()
        self._add_for_photos(menu, tr("Caption, Credit and Date…"), flow.edit_caption, "Ctrl+I")

    def _fill_view(self, menu: QMenu) -> None:
        stack, commands, add = self._stack, self._commands, partial(self._add, menu)
        self.tabs: dict[str, QAction] = {}
        group = QActionGroup(menu)
        for number, task in enumerate(stack.tabs, 2):
            kind = stack.pages[task].kind
            tab = add(tr(kind.title), partial(stack.show_tab, task), f"F{number}", kind.icon_name, True)
            tab.setCheckable(True)
            self.tabs[task] = group.addAction(tab)
        self._other_page = add(tr("Switch Between Scene and Painting"), stack.turn_page, "Shift+F4", always=True)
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
        add(tr("Guide to This Workspace"), lambda: self._show_help(self._stack.front.guide), "F1")
        guides = menu.addMenu(tr("Guides"))
        for name, title in PAGES.items():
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
            tr(front.title): [*front.tool_actions.values(), *front.commands],
            tr("Everywhere"): [each for each in shared if each.isVisible()],
        }

    def _choices(
        self, menu: QMenu, key: str, names: Mapping[str, str], on_choice: Callable[[], object]
    ) -> dict[str, QAction]:
        preferences, group = self._files.preferences, QActionGroup(menu)

        def choose(value: str) -> None:
            preferences.set(key, value)
            on_choice()

        choices = {value: self._add(menu, name, partial(choose, value), always=True) for value, name in names.items()}
        for value, choice in choices.items():
            group.addAction(choice).setCheckable(True)
            choice.setChecked(value == preferences.get(key))
        return choices
