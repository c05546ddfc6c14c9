"""Pictures to and from Qt's clipboard and drops."""

from dataclasses import replace

import numpy as np
from PySide6.QtGui import QImage

from core_models.imaging import Picture
from core_models.imaging.profiles import fitting_profile
from core_models.progress import Progress
from desktop_app.canvas.surface import to_image
from desktop_app.editors.pyramid import Pyramid
from desktop_app.projects.opening import Opened, open_picture
from desktop_app.runtime.engines import Engines
from desktop_app.snapshots.snapshot import Snapshot


def open_image(image: QImage, name: str, task: str) -> Opened:
    is_deep = image.depth() > 32 or image.format() == QImage.Format.Format_Grayscale16
    rgba = image.convertToFormat(QImage.Format.Format_RGBA64 if is_deep else QImage.Format.Format_RGBA8888)
    depth = np.uint16 if is_deep else np.uint8
    samples: np.ndarray = np.frombuffer(rgba.constBits(), depth).reshape(rgba.height(), rgba.width(), 4)
    alpha = samples[..., 3].copy() if samples[..., 3].min() < np.iinfo(samples.dtype).max else None
    profile = bytes(image.colorSpace().iccProfile().data())
    picture = Picture(samples[..., :3].copy(), alpha, fitting_profile(profile, 3))
    return replace(open_picture(picture, name, task), is_unsaved=True)


def result_image(snapshot: Snapshot, engines: Engines, progress: Progress) -> QImage:
    return to_image(Pyramid.of(snapshot.finished(engines, progress).result(progress)).levels[0])
