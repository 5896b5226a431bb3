"""Reads what a collector was sent, with the official protocol definitions."""

import base64
import json
from dataclasses import dataclass
from typing import Any

from google.protobuf import json_format, unknown_fields
from google.protobuf.message import Message
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.trace.v1 import trace_pb2

from .collector import Collector, Export
from .exchange import Json
from .sandbox import wait_until


def _value(value: Any) -> Any:
    if value.HasField("array_value"):
        return [_value(each) for each in value.array_value.values]
    return getattr(value, value.WhichOneof("value"))


def attributes(message: Any) -> Json:
    return {pair.key: _value(pair.value) for pair in message.attributes}


def _check_all_is_known(message: Message) -> None:
    """protobuf keeps a field with a wrong number or type aside, and does not complain."""
    assert not unknown_fields.UnknownFieldSet(message), message
    for field, value in message.ListFields():
        if field.message_type:
            for each in [value] if isinstance(value, Message) else value:
                _check_all_is_known(each)


def _ids_as_base64(message: Json) -> Json:
    """OTLP writes ids in hexadecimal, unlike protobuf's own JSON."""
    for name in message.keys() & {"traceId", "spanId", "parentSpanId"}:
        message[name] = base64.b64encode(bytes.fromhex(message[name])).decode()
    return message


@dataclass
class Span:
    raw: trace_pb2.Span
    resource: Json

    @property
    def attributes(self) -> Json:
        return attributes(self.raw)

    def __getitem__(self, name: str) -> Any:
        return self.attributes[name]


def spans_in(export: Export) -> list[Span]:
    request = ExportTraceServiceRequest()
    if export.headers["content-type"] == "application/json":
        json_format.ParseDict(json.loads(export.body, object_hook=_ids_as_base64), request)
    else:
        assert export.headers["content-type"] == "application/x-protobuf"
        request.ParseFromString(export.body)
        _check_all_is_known(request)
    return [
        Span(span, attributes(each.resource))
        for each in request.resource_spans
        for scope in each.scope_spans
        for span in scope.spans
    ]


class ReadingCollector(Collector):
    def spans(self) -> list[Span]:
        """Those that it has accepted."""
        return [span for each in self.exports if each.status == 200 for span in spans_in(each)]

    def span(self, name: str) -> Span:
        """The only span of this name, once it has come."""
        (found,) = wait_until(lambda: [s for s in self.spans() if s.raw.name == name], name)
        return found
