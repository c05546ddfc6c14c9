"""Failures that a user can act on. Each message is a whole sentence, fit to show as it is."""


class DanqingError(Exception):
    """The sentence is kept apart from its values, so that the window can translate it."""

    def __init__(self, template: str, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.values = values


class InputError(DanqingError):
    """An image, mask, label map, hints file or project that cannot be used."""


class OutputError(DanqingError):
    """A result that cannot be written."""


class ModelError(DanqingError):
    """Weights or a device that cannot be used."""


class DownloadError(ModelError):
    """A pretrained model that is not on this machine and could not be downloaded."""


class Note:
    """A remark on a result, such as "no face was found". Like an error, it keeps its template for translation."""

    def __init__(self, template: str, **values: object) -> None:
        self.template, self.values = template, values

    def __str__(self) -> str:
        return self.template.format(**self.values)
