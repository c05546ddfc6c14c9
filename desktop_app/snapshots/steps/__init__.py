"""The steps of a photo. A step that is listed here is saved in projects, shown in the panel and run by `restore`."""

from typing import get_args

from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.clone import CloneStep
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.repair import RepairStep

AnyStep = RepairStep | CleanStep | CloneStep | ColorStep
STEPS: tuple[type[AnyStep], ...] = get_args(AnyStep)
