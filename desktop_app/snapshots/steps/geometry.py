from core_models.imaging import Picture
from core_models.prepare.geometry import Geometry
from core_models.progress import Progress
from core_models.settings import tr_noop
from desktop_app.snapshots.steps.step import Stage, Step, noted


class GeometryStep(Step, frozen=True, kw_only=True, tag="geometry"):
    """The snapshot frames the picture before any `apply` runs, which is left to mark the metadata."""

    title, stage, action = tr_noop("Crop and rotate"), Stage.GEOMETRY, "cropped"
    settings: Geometry = Geometry()

    def apply(self, picture: Picture, progress: Progress) -> Picture:
        geometry = self.settings
        done = {"flipped": geometry.mirrored, "rotated": geometry.turns, "straightened": geometry.angle}
        done[self.action] = bool(geometry.box or geometry.angle)
        return noted(picture, *(action for action, is_done in done.items() if is_done))
