"""The base of every group of named settings."""

from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from good_issd.errors import InputError, unknown_name


class Settings(BaseModel):
    """Frozen and checked when built: a misspelt name or a value out of range raises `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, **values: Any) -> None:
        for name in values:
            if name not in type(self).model_fields:
                raise unknown_name("setting", name, type(self).model_fields)
        try:
            super().__init__(**values)
        except ValidationError as error:
            problems = (
                f"{fault['loc'][0]}: missing"
                if fault["type"] == "missing"
                else f"{fault['loc'][0]}={fault['input']}: {fault['msg']}"
                for fault in error.errors()
            )
            raise InputError("bad setting " + "; ".join(problems)) from None
