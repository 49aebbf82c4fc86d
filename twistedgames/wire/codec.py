"""Messages to and from JSON. Framing is the transport's business."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, get_args

import msgspec

from twistedgames.wire.complaints import refuse
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import AnyReply
from twistedgames.wire.requests import PROTOCOL, AnyRequest

T = TypeVar("T")


class Garbled(Exception):
    """What a daemon sent cannot be read."""


class _Typed(msgspec.Struct):
    type: str
    protocol: object = None


def _tags(messages: Any) -> frozenset[str]:
    return frozenset(message.__struct_config__.tag for message in get_args(messages))


_REQUEST_TYPES = _tags(AnyRequest)
_REPLY_TYPES = _tags(AnyReply)
_requests: msgspec.json.Decoder[AnyRequest] = msgspec.json.Decoder(AnyRequest)
_replies: msgspec.json.Decoder[AnyReply] = msgspec.json.Decoder(AnyReply)

encode = msgspec.json.Encoder().encode


def embed(value: object) -> msgspec.Raw:
    """A game's view or action, ready to be a field of a message."""
    return msgspec.Raw(encode(value))


def decode_request(data: bytes) -> AnyRequest:
    """Read a client's message, or raise the `Refusal` that says what is wrong with it."""
    try:
        # Decoded first, because msgspec does not check the UTF-8 of fields that it skips.
        return _decode_request(data.decode())
    except UnicodeDecodeError as error:
        raise Refusal(Code.BAD_JSON, f"The message is not UTF-8 (byte {error.start}).") from None
    except RecursionError:
        raise Refusal(Code.BAD_JSON, "The message is nested too deeply.") from None
    except msgspec.ValidationError as error:
        raise Refusal(Code.BAD_MESSAGE, f"Not a message: {error}") from None
    except msgspec.DecodeError as error:
        hint = " JSON has no NaN or Infinity." if b"NaN" in data or b"Infinity" in data else ""
        raise Refusal(Code.BAD_JSON, f"{error}.{hint}") from None


def require_protocol(protocol: int) -> None:
    if protocol != PROTOCOL:
        raise Refusal(Code.BAD_PROTOCOL, f"This server speaks protocol {PROTOCOL}, not {protocol}.")


def _decode_request(text: str) -> AnyRequest:
    try:
        return _requests.decode(text)
    except msgspec.ValidationError as error:
        head = msgspec.json.decode(text, type=_Typed)
        if (kind := head.type) not in _REQUEST_TYPES:
            raise Refusal(Code.UNKNOWN_TYPE, f"There is no message type {kind!r}.") from None
        if kind == "hello" and type(head.protocol) is int:
            # Another version's hello need not have this one's fields.
            require_protocol(head.protocol)
        raise Refusal(Code.BAD_MESSAGE, f"Bad {kind} message: {error}") from None


def _action_decoder(kind: Any, noun: str = "action") -> Callable[[msgspec.Raw | bytes], Any]:
    """It raises the `Refusal` that says what is wrong."""
    decode = msgspec.json.Decoder(kind).decode

    def decode_action(action: msgspec.Raw | bytes) -> Any:
        try:
            return decode(action)
        except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
            raise refuse(Code.BAD_ACTION, error, f"The {noun}") from None

    return decode_action


action_decoder: Callable[..., Callable[[msgspec.Raw | bytes], Any]] = cache(_action_decoder)


def decode_action(action: msgspec.Raw | bytes, kind: Any) -> Any:
    return action_decoder(kind)(action)


def decode_command(command: msgspec.Raw | bytes, kind: Any) -> Any:
    return action_decoder(kind, "command")(command)


def decode_reply(data: bytes) -> AnyReply | None:
    """Read a daemon's message; None if its type is newer than we are."""
    try:
        try:
            return _replies.decode(data)
        except msgspec.ValidationError:
            if msgspec.json.decode(data, type=_Typed).type in _REPLY_TYPES:
                raise
            return None
    except (msgspec.DecodeError, RecursionError) as error:
        raise Garbled(error) from None


def decode_view(view: msgspec.Raw, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(view, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise Garbled(error) from None
