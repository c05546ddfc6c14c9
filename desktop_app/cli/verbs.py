import filecmp
import os
import shutil
import sys
from argparse import Namespace
from pathlib import Path

from tqdm import tqdm

from core_models import hub
from core_models.catalog import BUNDLED_MODELS, find_model
from core_models.imaging.writing import open_output
from desktop_app.batch.operations import Colorize, Operation, Paint, Repair, Trace
from desktop_app.batch.plan import UsageError
from desktop_app.batch.run import Batch
from desktop_app.engines import Engines
from desktop_app.explain import explained

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


def run_verb(options: Namespace) -> int:
    try:
        return _models(options) if options.verb == "models" else _batch(options)
    except KeyboardInterrupt:
        _say("Stopped. The same command continues from here.")
        return INTERRUPTED
    except Exception as error:
        _say(str(explained(error)))
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED


def _say(text: str) -> None:
    tqdm.write(text, sys.stderr)


def _show_download(share: float) -> None:
    print(f"\rDownloading {hub.ENCODER}: {share:4.0%}", end="\n" if share >= 1 else " ", file=sys.stderr, flush=True)


def _operation(options: Namespace) -> Operation:
    match options.verb:
        case "colorize":
            return Colorize(options.model, options.hints, saturation=options.saturation, warmth=options.warmth)
        case "repair":
            return Repair(options.model, options.mask)
        case "paint":
            return Paint(options.model, seed=options.seed, style=options.style)
    return Trace()


def _batch(options: Namespace) -> int:
    engines = Engines(getattr(options, "device", "cpu"), getattr(options, "encoder", None))
    engines.download_progress, engines.warn = _show_download, lambda warning: _say(str(warning))
    out = Path(options.out)
    if options.out.endswith(("/", os.sep)):
        out.mkdir(parents=True, exist_ok=True)
    batch = Batch(_operation(options), options.inputs, out, engines, options.format, options.overwrite)
    had_colour, total = [], len(batch.plan.items)
    with tqdm(total=total, unit="file", disable=None, leave=False) as bar:
        while batch.remaining:
            outcome = batch.step()
            if outcome.had_colour:
                had_colour.append(outcome.item.label)
            bar.update()
            if outcome.reason:
                _say(f"Failed: {outcome.item.label}: {outcome.reason}")
            elif bar.disable:  # In a log, a line a file says more than a bar.
                left = f", {tqdm.format_interval(batch.seconds_left)} left" if batch.seconds_left else ""
                _say(f"[{total - batch.remaining}/{total}{left}] {outcome.status}: {outcome.item.output}")
    counts = batch.counts
    summary = {"done": counts["done"], "kept from an earlier run": counts["kept"], "failed": counts["failed"]}
    summary["passed over as not images"] = batch.plan.passed_over
    _say(", ".join(f"{count} {what}" for what, count in summary.items() if count) + ".")
    if had_colour:
        _say(f"Already had colour, which the results replace: {', '.join(had_colour)}")
    if batch.report.path:
        _say(f"Report: {batch.report.path}")
    return FAILED if counts["failed"] else 0


def _models(options: Namespace) -> int:
    if options.action == "fetch":
        encoder = hub.find_encoder(progress=_show_download)
        if options.to:
            options.to.mkdir(parents=True, exist_ok=True)
            copy = options.to / hub.WEIGHTS_FILE
            if copy.exists() and not filecmp.cmp(copy, encoder, shallow=False):
                raise UsageError("{name} already exists and is not the encoder; choose another folder.", name=copy)
            with encoder.open("rb") as source, open_output(copy) as target:
                shutil.copyfileobj(source, target)
            _say(f"Copied the encoder to {options.to}; give that folder to the window, or to --encoder.")
    elif options.to:
        raise UsageError("--to goes with “danqing models fetch”.")
    for task, names in BUNDLED_MODELS.items():
        for name in names:
            waiting = find_model(task, name).downloads and hub.cached(hub.DINOV2) is None
            state = f"needs {hub.ENCODER}: run “danqing models fetch”" if waiting else "ready"
            print(f"{name:<17}{task:<11}{find_model(task, name).path.stat().st_size / 2**20:4.1f} MiB  {state}")
    return 0
