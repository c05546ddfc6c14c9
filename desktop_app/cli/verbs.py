"""Running a verb in the terminal: progress, a summary and the exit status."""

import filecmp
import glob
import itertools
import os
import shutil
import sys
from argparse import Namespace
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import get_args

from tqdm import tqdm

from core_models import hub
from core_models.catalog import BUNDLED_MODELS, find_model, model_names
from core_models.colorize.regions.download import SUBFOLDER
from core_models.imaging.writing import open_output
from core_models.landscape.settings import PaintSettings
from desktop_app.batch.altering import Alter
from desktop_app.batch.item import UsageError
from desktop_app.batch.operations import Colorize, Operation, Paint, Repair, Restore, Trace
from desktop_app.batch.recipes import Recipe, read_recipe
from desktop_app.batch.run import Batch, Status
from desktop_app.batch.splitting import Splitter
from desktop_app.cli import shortcut
from desktop_app.cli.arguments import given_settings, named_steps, step_from_flags
from desktop_app.projects.manners import manner_like
from desktop_app.runtime.engines import Engines
from desktop_app.runtime.explain import explained
from desktop_app.snapshots.steps.color import ColorStep

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130
_STATUS_WORDS = {"kept": "kept from an earlier run"}


def run_verb(options: Namespace) -> int:
    try:
        return {"models": _models, "shortcut": _shortcut}.get(options.verb, _batch)(options)
    except KeyboardInterrupt:
        _say("Stopped. The same command continues from here.")
        return INTERRUPTED
    except Exception as error:
        _say(str(explained(error)))
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED


def _say(text: str) -> None:
    tqdm.write(text, sys.stderr)


def _download(download: hub.Download) -> Path:
    with tqdm(desc=f"Downloading {download.repo}", total=100, bar_format="{desc}: {n}%", mininterval=1) as bar:
        return hub.fetch(download, lambda share: _advance(bar, int(100 * share)))


def _advance(bar: tqdm, percent: int) -> None:
    bar.update(percent - bar.n)


def _operation(options: Namespace, engines: Engines) -> Operation:
    task = "landscape" if options.verb == "paint" else options.verb
    models = {task: options.model} if getattr(options, "model", None) else {}
    match options.verb:
        case "colorize":
            return Colorize(models, options.hints, (step_from_flags(options, ColorStep),))
        case "repair":
            if not (options.mask or named_steps(options)):
                raise UsageError("repair needs --mask, --clean or both.")
            return Repair(models, options.mask, named_steps(options), seed=options.seed)
        case "restore":
            recipe = read_recipe(options.recipe) if options.recipe else Recipe()
            splitter = Splitter() if options.split else None
            return Restore(recipe.models, steps=named_steps(options, recipe.steps), splitter=splitter)
        case "paint" if options.painting:
            others = given_settings(options, PaintSettings).keys() - {"seed"}
            if others or models or options.like or options.scale > 1:
                raise UsageError("--from keeps the painting's own size and manner, so it takes no setting but --seed.")
            return Alter(sidecars=options.painting, seed=options.seed or 0)
        case "paint" if options.like:
            if options.style:
                raise UsageError("--like is a style of its own, so it takes no --style.")
            paths = [path for given in options.like for path in _expand_wildcards(given)]
            changes, manner = given_settings(options, PaintSettings), manner_like(paths, engines)
            return Paint(models, changes=changes, scale=options.scale, manner=manner, references=paths)
        case "paint":
            return Paint(models, changes=given_settings(options, PaintSettings), scale=options.scale)
    return Trace()


def _batch(options: Namespace) -> int:
    engines = Engines(getattr(options, "device", "cpu"), getattr(options, "encoder", None))
    engines.download, engines.warn = _download, lambda warning: _say(str(warning))
    out = Path(options.out)
    if options.out.endswith(("/", os.sep)):
        out.mkdir(parents=True, exist_ok=True)
    inputs = [path for given in options.inputs for path in _expand_wildcards(given)]
    batch = Batch(_operation(options, engines), inputs, out, engines, options.format, options.overwrite)
    noted: dict[str, list[str]] = defaultdict(list)
    with closing(batch), tqdm(total=batch.remaining, unit="file", disable=None, leave=False) as bar:
        while batch.remaining:
            outcome = batch.step()
            for note in outcome.notes:
                noted[str(note)].append(outcome.item.label)
            bar.total = total = len(batch.plan.items)  # It grows as scans are split.
            bar.update()
            if outcome.reason:
                _say(f"{outcome.status.capitalize()}: {outcome.item.label}: {outcome.reason}")
            elif bar.disable:  # In a log, one line for each file says more than a bar.
                left = f", {tqdm.format_interval(batch.seconds_left)} left" if batch.seconds_left else ""
                _say(f"[{total - batch.remaining}/{total}{left}] {outcome.status}: {outcome.item.output}")
    _summarize(batch, noted)
    return FAILED if batch.counts["failed"] else 0


def _expand_wildcards(path: Path) -> list[Path]:
    """Expand `*` and `?`, which Windows' shells pass on as typed. Brackets are ordinary characters there."""
    if os.path.lexists(path):
        return [path]
    matches = glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207 (Path.glob takes no absolute pattern.)
    return sorted(map(Path, matches)) or [path]


def _summarize(batch: Batch, noted: dict[str, list[str]]) -> None:
    """`noted` has the labels of the items for each note."""
    counts = {_STATUS_WORDS.get(status, status): batch.counts[status] for status in get_args(Status)}
    counts |= {f"passed over as {reason}": count for reason, count in batch.plan.left_out.items()}
    _say(", ".join(f"{count} {what}" for what, count in counts.items() if count) + ".")
    for text, labels in noted.items():
        _say(f"{text[:1].upper()}{text[1:].removesuffix('.')}: {', '.join(labels)}")
    if batch.report.path:
        _say(f"Report: {batch.report.path}")


def _models(options: Namespace) -> int:
    if options.action == "fetch":
        for download, subfolder in ((hub.DINOV2, ""), (hub.SAM2, SUBFOLDER)):
            folder = hub.cached(download) or _download(download)
            for name in download.files if options.to else ():
                _copy(folder / name, options.to / subfolder / name, download)
        if options.to:
            _say(f"Copied the encoder and SAM to {options.to}; give that folder to the window, or to --encoder.")
    elif options.to:
        raise UsageError("--to goes with “danqing models fetch”.")
    for task in BUNDLED_MODELS:
        for name in model_names(task):
            model, state = find_model(task, name), "ready"
            for download in itertools.filterfalse(hub.cached, model.downloads):
                state = (
                    "downloads at first use" if model.origin else f"needs {download.repo}: run “danqing models fetch”"
                )
            size = model.origin.size if model.origin else model.path.stat().st_size
            print(f"{name:<17}{task:<11}{size / 2**20:5.1f} MiB  {state}")
    state = "ready" if hub.cached(hub.SAM2) else f"needs {hub.SAM2.repo}: run “danqing models fetch”"
    print(f"\nOutlines for colour hints: {state}")
    return 0


def _shortcut(options: Namespace) -> int:
    if options.remove:
        shortcut.remove()
    else:
        _say(f"Danqing is now in the desktop's menu: {shortcut.add()}")
    return 0


def _copy(path: Path, copy: Path, download: hub.Download) -> None:
    if copy.exists() and not filecmp.cmp(copy, path, shallow=False):
        raise UsageError(
            "{name} already exists and is not {repo}; choose another folder.", name=copy, repo=download.repo
        )
    copy.parent.mkdir(parents=True, exist_ok=True)
    with path.open("rb") as source, open_output(copy) as target:
        shutil.copyfileobj(source, target)
