import argparse
import builtins
import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from core_models import __version__
from desktop_app.cli.system_libraries import display_problem

VERBS = ("colorize", "repair", "restore", "paint", "label", "models", "shortcut")


def window_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "danqing",
        usage=f"danqing [FILE]\n       danqing {{{','.join(VERBS)}}} ...",
        description="Open the window, or run a verb without one. “danqing VERB --help” tells more.",
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="an image or a project")
    parser.add_argument("--version", action="version", version=f"Danqing {__version__}")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments and arguments[0] in VERBS:
        from desktop_app.cli.arguments import verb_parser

        options = verb_parser().parse_args(arguments)
        from desktop_app.cli.verbs import run_verb

        return run_verb(options)
    parser = window_parser()
    file = parser.parse_args(arguments).file
    if file and not file.is_file():
        parser.error(f"{file} is neither a file nor one of the verbs")
    if problem := display_problem():
        print(problem, file=sys.stderr)
        return 1
    gc.disable()  # Importing leaves no garbage, and looking for it would slow the launch.
    load_qt()
    from desktop_app.application import run_window

    gc.freeze()
    gc.enable()

    return run_window(file)


def load_qt() -> None:
    """PySide hooks every later import to read the module's source, for a `__feature__` that we never ask for."""
    plain = builtins.__import__
    import PySide6.QtCore  # noqa: F401

    builtins.__import__ = plain
