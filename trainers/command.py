"""The command line that all trainers share."""

import argparse
import logging
import math
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from core_models.catalog import recorded_name
from core_models.errors import DanqingError
from core_models.runtime.device import has_native_bf16
from core_models.runtime.memory import is_out_of_memory
from trainers.data import data_digest, list_sources
from trainers.loop import CHECKPOINT, WEIGHTS, Run, Trainer
from trainers.processes import DistributedContext, join_process_group
from trainers.resnet import RESNET
from trainers.task import Task

INTERRUPTED = 130
_MAX_WORKERS = 8


def make_parser(module: str, description: str, presets: Sequence[str] = ()) -> argparse.ArgumentParser:
    """Return a parser with the options that all trainers have. The first preset is the default."""
    parser = argparse.ArgumentParser(f"python -m {module}", description=description)
    add = parser.add_argument
    add("--data", type=Path, nargs="+", required=True, metavar="PATH", help="image folders, zips or HDF5 files")
    add("--out", type=Path, required=True, metavar="DIR", help=f"gets {WEIGHTS}, a checkpoint, curves and samples")
    if presets:
        add("--preset", choices=presets, default=presets[0], help="default: %(default)s")
    add("--steps", type=positive(int), metavar="N", help="default: the preset's")
    add("--minutes", type=positive(float), metavar="M", help="finish after this long, if that comes first")
    add("--batch-size", type=positive(int), metavar="N", help="over all processes; default: the preset's")
    add("--seed", type=int, default=0, metavar="N")
    add("--save-every", type=positive(int), metavar="N", help="steps between checkpoints; default: the preset's")
    add("--device", default="auto", help="auto, cpu, cuda[:N] or mps")
    add("--precision", choices=("auto", "bf16", "fp32"), default="auto", help="auto is bf16 where it is native")
    add("--workers", type=int, metavar="N", help=f"loading processes; default: up to {_MAX_WORKERS} for each GPU")
    add("--start", type=Path, metavar="FILE", help="weights to start from, in place of random ones")
    add("--resume", action="store_true", help="continue the run in --out")
    return parser


def add_resnet_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--resnet", type=Path, metavar="FILE", help=f"{RESNET.repo}'s weights, on an offline machine")


def add_encoder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--encoder", type=Path, metavar="FOLDER", help="holds the encoder, on an offline machine")


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    """Return an argparse type for numbers above zero."""

    def number(text: str) -> float:
        if not (value := kind(text)) > 0:
            raise argparse.ArgumentTypeError("must be above zero")
        return value

    return number


def run_trainer(
    parser: argparse.ArgumentParser,
    make_task: Callable[[argparse.Namespace, torch.device], Task],
    arguments: Sequence[str] | None,
) -> int:
    """Parse the arguments, train the task that `make_task` builds from them, and return the exit status."""
    options = parser.parse_args(arguments)
    _check(parser, options)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("trainers").setLevel(logging.INFO)
    try:
        with join_process_group(options.device) as context:
            torch.manual_seed(options.seed)
            torch.backends.cudnn.benchmark = True  # Every step has the same shapes.
            task = make_task(options, context.device)
            if options.start:
                task.start_from(options.start)
            trainer = Trainer(task, _plan(options, task, context), context)
            if options.resume:
                trainer.resume(keeps_budget=not (options.steps or options.minutes))
            return 0 if trainer.train() else INTERRUPTED
    except argparse.ArgumentTypeError as error:
        parser.error(str(error))
    except (DanqingError, OSError) as error:
        print(error, file=sys.stderr)
        return 1
    except (RuntimeError, MemoryError) as error:
        if not is_out_of_memory(error):
            raise
        print("Training ran out of memory; try a smaller --batch-size.", file=sys.stderr)
        return 1


def _check(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    out = options.out
    if min(options.seed, options.workers or 0) < 0:
        parser.error("--seed and --workers must not be negative")
    if options.resume and not (out / CHECKPOINT).is_file():
        parser.error(f"{out} holds no checkpoint to resume")
    if not options.resume and (out / CHECKPOINT).exists():
        parser.error(f"{out} already holds a run: add --resume, or choose another --out")
    if not options.resume and (out / WEIGHTS).exists():
        parser.error(f"{out} already holds weights: choose another --out")


def _plan(options: argparse.Namespace, task: Task, context: DistributedContext) -> Run:
    budget, is_cuda = task.budget, context.device.type == "cuda"
    batch_size = math.ceil((options.batch_size or budget.batch_size) / context.size) * context.size
    spare_cores = (os.cpu_count() or 1) // torch.cuda.device_count() if is_cuda else 0
    workers = min(spare_cores, _MAX_WORKERS) if options.workers is None else options.workers
    return Run(
        options.out,
        options.steps or math.ceil(budget.images / batch_size),
        options.minutes or (None if options.steps else budget.minutes),
        batch_size,
        options.seed,
        options.save_every or budget.save_every,
        workers * task.loads_in_workers,
        has_native_bf16(context.device) if options.precision == "auto" else options.precision == "bf16",
        {
            "data": [path.name for path in options.data],
            "preset": vars(options).get("preset"),
            "start": options.start and recorded_name(options.start),
            "seed": options.seed,
            "batch_size": batch_size,
        },
        _data_digests(options),
    )


def _data_digests(options: argparse.Namespace) -> dict[str, str]:
    """Every option that takes several paths gives images, and so does --labels."""
    paths = {name: value for name, value in vars(options).items() if isinstance(value, list)}
    if labels := vars(options).get("labels"):
        paths["labels"] = [labels]
    return {name: data_digest(list_sources(roots)) for name, roots in paths.items()}
