"""`twistedgames schema`: the protocol's messages as a JSON Schema, made from their types."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

import msgspec

from twistedgames import __version__
from twistedgames.wire.replies import AnyReply
from twistedgames.wire.requests import PROTOCOL, AnyRequest


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "#/$defs/Request is what a client sends, and #/$defs/Reply what it receives."


def run(options: Namespace) -> int:
    print(json.dumps(schema(), indent=2))
    return 0


def schema() -> dict[str, Any]:
    (request, reply), types = msgspec.json.schema_components([AnyRequest, AnyReply])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"twistedgames protocol {PROTOCOL}",
        "description": f"One message, as of twistedgames {__version__}.",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Reply"}],
        "$defs": {"Request": request, "Reply": reply, **types},
    }
