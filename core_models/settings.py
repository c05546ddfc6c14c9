"""Settings are declared once, as annotated dataclass fields. Their JSON, flags and controls follow from that.

    saturation: Annotated[float, Meta(ge=0, le=2, title="Saturation")] = 1.0

A field with a `title` is one that the user sets directly. `description` is its help. Choices are a `Literal` or a
`StrEnum`, with `extra={"labels": (...)}` in the same order. `extra={"color": True}` marks a `#rrggbb` string,
and `extra={"unit": "°"}` names a number's unit.
"""

from dataclasses import dataclass
from typing import Any, get_type_hints

import msgspec
from msgspec import inspect

HEX_COLOR = "^#[0-9a-fA-F]{6}$"


def tr_noop(text: str) -> str:
    """Mark a constant for translation. The window translates it where it is shown."""
    return text


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    help: str
    default: Any
    annotation: Any
    low: float | None
    high: float | None
    choices: dict[str, str]
    """Each value's label. Empty unless the setting is a choice."""
    is_color: bool
    unit: str

    def parse(self, text: str) -> Any:
        """Return the value that `text` spells, or raise ValueError."""
        return msgspec.convert(float(text) if isinstance(self.default, float) else text, self.annotation, strict=False)


def settings_of(kind: type) -> tuple[Setting, ...]:
    """Return the titled fields of a dataclass, in their order."""
    info, annotations = inspect.type_info(kind), get_type_hints(kind, include_extras=True)
    assert isinstance(info, inspect.DataclassType)
    return tuple(
        _setting(field, field.type, annotations[field.name])
        for field in info.fields
        if isinstance(field.type, inspect.Metadata) and "title" in (field.type.extra_json_schema or {})
    )


def _setting(field: inspect.Field, declared: inspect.Metadata, annotation: Any) -> Setting:
    schema, extra, kind = declared.extra_json_schema or {}, declared.extra or {}, declared.type
    values = kind.cls if isinstance(kind, inspect.EnumType) else getattr(annotation.__origin__, "__args__", ())
    return Setting(
        field.name,
        schema["title"],
        schema.get("description", ""),
        field.default,
        annotation,
        getattr(kind, "ge", None),
        getattr(kind, "le", None),
        dict(zip(values, extra.get("labels", ()), strict=True)),
        extra.get("color", False),
        extra.get("unit", ""),
    )
