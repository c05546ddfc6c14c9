"""The steps of a photo. A step that is listed here is saved in projects, shown in the panel and run by `restore`."""

from typing import get_args

from desktop_app.snapshots.steps.clean import CleanStep
from desktop_app.snapshots.steps.clone import CloneStep
from desktop_app.snapshots.steps.color import ColorStep
from desktop_app.snapshots.steps.geometry import GeometryStep
from desktop_app.snapshots.steps.negative import NegativeStep
from desktop_app.snapshots.steps.repair import RepairStep
from desktop_app.snapshots.steps.tone import ToneStep

AnyStep = RepairStep | CleanStep | CloneStep | GeometryStep | NegativeStep | ToneStep | ColorStep
STEPS: tuple[type[AnyStep], ...] = get_args(AnyStep)
