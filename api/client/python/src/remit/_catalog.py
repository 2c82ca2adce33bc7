"""Describes Python tools to `remit catalog import`."""

import inspect
import json
import logging
import os
import subprocess
from collections.abc import Iterable
from typing import Any, get_type_hints

from pydantic import PydanticUserError, TypeAdapter

from remit._errors import RemitError

log = logging.getLogger("remit")


def draft_catalog(tools: Iterable[object], *, binary: str | os.PathLike[str] = "remit") -> str:
    """Give a catalog in YAML, to review, for functions, LangChain tools or OpenAI Agents function tools.

    A function's return annotation lets the draft propose yields.
    """
    listing = json.dumps({"tools": [_describe(tool) for tool in tools]})
    try:
        done = subprocess.run(
            [binary, "catalog", "import", "--from=-"], input=listing, capture_output=True, encoding="utf-8"
        )
    except OSError as error:
        raise RemitError(f"cannot run {binary}: {error.strerror}; give the path of remit as `binary`") from error
    if done.returncode:
        raise RemitError(done.stderr.strip())
    log.warning("%s", done.stderr.strip())
    return done.stdout


def _describe(tool: Any) -> dict[str, Any]:
    # The frameworks are optional, so their tools are known by their attributes.
    if hasattr(tool, "params_json_schema"):
        return {"name": tool.qualified_name, "description": tool.description, "inputSchema": tool.params_json_schema}
    if hasattr(tool, "tool_call_schema"):
        schema = tool.tool_call_schema
        schema = schema if isinstance(schema, dict) else schema.model_json_schema()
        return {"name": tool.name, "description": tool.description, "inputSchema": schema}
    if inspect.isroutine(tool):
        return _describe_function(tool)
    raise TypeError(f"{tool!r:.80} is not a function, a LangChain tool or an OpenAI Agents function tool")


def _describe_function(function: Any) -> dict[str, Any]:
    name = function.__name__
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind not in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            raise TypeError(f"{name}: a tool's arguments have names, but {parameter} is {parameter.kind.description}")
    try:
        inputs = TypeAdapter(function).json_schema()
    except PydanticUserError as error:
        raise TypeError(f"{name}: an argument has no JSON form: {error.message}") from error
    entry = {"name": name, "description": inspect.getdoc(function) or "", "inputSchema": inputs}
    try:
        returns = TypeAdapter(get_type_hints(function).get("return", Any))
        return {**entry, "outputSchema": returns.json_schema(mode="serialization")}
    except PydanticUserError as error:
        log.warning("%s gets no yields, since its result has no schema: %s", name, error.message)
        return entry
