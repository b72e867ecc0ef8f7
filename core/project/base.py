"""The base of every value in a project."""

from __future__ import annotations

from typing import Any, Self

from pydantic import BaseModel, ConfigDict


class Choice(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A checked copy with some fields changed."""
        return type(self)(**{**dict(self), **changes})
