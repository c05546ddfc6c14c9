import logging

from core_models.errors import DanqingError

log = logging.getLogger(__name__)


def explained(error: Exception) -> DanqingError:
    """Any failure as a sentence for the user."""
    if isinstance(error, DanqingError):
        return error
    if isinstance(error, MemoryError) or "out of memory" in str(error).lower():
        return DanqingError("There is not enough memory for this picture.")
    if isinstance(error, OSError) and error.filename:
        return DanqingError("{name} cannot be opened: {cause}.", name=error.filename, cause=error.strerror)
    log.error("Unexpected failure", exc_info=error)
    return DanqingError("Something unexpected went wrong ({cause}).", cause=f"{type(error).__name__}: {error}")
