"""Spans, as a collector receives them."""

import contextlib
import json
import signal
import socket
from collections.abc import Iterator

import pytest
from opentelemetry.proto.trace.v1.trace_pb2 import Span as RawSpan
from opentelemetry.proto.trace.v1.trace_pb2 import Status
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes as gen_ai
from opentelemetry.semconv.attributes import error_attributes, server_attributes

from support import Failure, MockProvider, Sandbox, answer, made_up_key
from support.exchange import Json, Reply, Usage
from support.mcp_client import Connection
from support.runs import QUESTION, about, question, start_stalled_run
from support.sandbox import ROOT, wait_until
from support.spans import ReadingCollector as Collector
from support.spans import Span, attributes, spans_in
from support.stand_in import StandIn
from support.tasks import dispatch, ending

TOKEN = "made-up-collector-token-0123"
TRACE, PARENT = "0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"

# The package stopped at the conventions' move to a repository of their own, which added these.
NEWER_NAMES = {"gen_ai.usage.cache_write.input_tokens", "gen_ai.request.reasoning.level"}
OFFICIAL_NAMES = NEWER_NAMES | {
    value
    for module in (gen_ai, error_attributes, server_attributes)
    for name, value in vars(module).items()
    if name.isupper() and isinstance(value, str)
}


@pytest.fixture
def collector(sandbox: Sandbox) -> Iterator[Collector]:
    with contextlib.closing(Collector()) as collector:
        sandbox.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.url
        sandbox.env["CONSULT_TRACE_WAIT_MS"] = "50000"  # a busy machine may be slow to answer
        yield collector
        manual = (ROOT / "docs/telemetry.md").read_text()
        for name in {name for span in collector.spans() for name in span.attributes}:
            assert name in OFFICIAL_NAMES or name.startswith("consult."), name
            assert f"`{name}`" in manual, name


def tracing_check(sandbox: Sandbox) -> Json:
    checks = sandbox.spawn("doctor", "--json").result()["checks"]
    (check,) = (each for each in checks if each["name"] == "tracing")
    return dict(check)


def is_under(child: Span, parent: Span) -> bool:
    inner, outer = child.raw, parent.raw
    return (inner.trace_id, inner.parent_span_id) == (outer.trace_id, outer.span_id) and (
        outer.start_time_unix_nano
        <= inner.start_time_unix_nano
        <= inner.end_time_unix_nano
        <= outer.end_time_unix_nano
    )


def spent(spans: list[Span]) -> float:
    return sum(span.attributes.get("consult.call.cost_usd", 0) for span in spans)


@pytest.mark.parametrize("protocol", ["http/protobuf", "http/json"])
def test_a_run_and_its_calls_on_every_wire(
    sandbox: Sandbox, mock: MockProvider, collector: Collector, protocol: str
) -> None:
    sandbox.env["OTEL_EXPORTER_OTLP_PROTOCOL"] = protocol
    sandbox.use("gemini", "xai")
    sandbox.add_models("ada", wire="anthropic")
    sandbox.add_models("bo", "judge")
    sandbox.add_models("cy", provider="gemini")
    sandbox.add_models("di", provider="xai")
    mock.script("ada", Reply("Polars.", usage=Usage(fresh=7, cached=300, cache_writes=20, text=5)))
    mock.script("bo", Reply("DuckDB, since", stop="length"))
    mock.script("di", Reply("Both.", usage=Usage(fresh=9, text=2, reasoning=40)))

    result = sandbox.call("consult", question("ada", "bo", "cy", "di", synthesiser="judge"))

    run = collector.span("invoke_workflow consult")
    calls = [span for span in collector.spans() if span.raw.kind == RawSpan.SPAN_KIND_CLIENT]
    assert len(collector.spans()) == 6 == len({span.raw.span_id for span in collector.spans()})
    assert (len(run.raw.trace_id), run.raw.parent_span_id) == (16, b"")
    assert (run["consult.run.id"], run["consult.run.state"]) == (result["run_id"], "done")
    assert run.resource["service.name"] == "consult"
    assert run["consult.run.cost_usd"] == about(result["cost_usd"]) == spent(calls)
    assert not any(name.startswith("gen_ai.usage") for name in run.attributes)
    assert len(calls) == 5
    for call in calls:
        (request,) = mock.calls(call["gen_ai.request.model"])
        assert is_under(call, run)
        assert call.raw.status.code == Status.STATUS_CODE_UNSET
        assert call["gen_ai.response.model"] == request.model
        assert call["gen_ai.request.max_tokens"] == request.limit
        assert call["gen_ai.usage.input_tokens"] == request.billed.input
        assert call["gen_ai.usage.output_tokens"] == request.billed.output
        assert f"http://{call['server.address']}:{call['server.port']}" == mock.url
    assert collector.span("chat ada")["gen_ai.usage.cache_read.input_tokens"] == 300
    assert collector.span("chat ada")["gen_ai.usage.cache_write.input_tokens"] == 20
    assert collector.span("chat ada")["gen_ai.response.finish_reasons"] == ["stop"]
    assert collector.span("chat bo")["gen_ai.response.finish_reasons"] == ["length"]
    assert collector.span("generate_content cy")["gen_ai.provider.name"] == "gcp.gemini"
    assert collector.span("chat di")["gen_ai.provider.name"] == "x_ai"
    assert collector.span("chat di")["gen_ai.usage.reasoning.output_tokens"] == 40
    assert collector.span("chat judge")["consult.call.role"] == "synthesis"
    assert {export.path for export in collector.exports} == {"/v1/traces"}


def test_failures_are_named_and_no_text_is_sent(
    sandbox: Sandbox, mock: MockProvider, collector: Collector
) -> None:
    key = made_up_key("lab-chat")
    models = sandbox.add_models("ada", "bo", "cy", "di")
    mock.script("ada", Failure("rate_limit", QUESTION, retry_after=0), answer("Use Parquet."))
    mock.script("bo", Failure("bad_key", f"{key} may not ask {QUESTION}"))
    for model, served in (("cy", key), ("di", QUESTION)):
        choice = {"message": {"content": "Parquet."}, "finish_reason": "stop"}
        body = json.dumps({"model": served, "choices": [choice]}).encode()
        mock.script(model, Reply(raw=body, plain=True))

    sandbox.call("panel", question(*models))

    ada, bo = collector.span("chat ada"), collector.span("chat bo")
    assert (ada["consult.call.retries"], ada.raw.status.code) == (1, Status.STATUS_CODE_UNSET)
    assert [attributes(event) for event in ada.raw.events] == [{"error.type": "rate_limited"}]
    assert (bo["error.type"], bo.raw.status.code) == ("error", Status.STATUS_CODE_ERROR)
    assert collector.span("chat cy")["gen_ai.response.finish_reasons"] == ["stop"]
    assert collector.span("invoke_workflow panel")["consult.run.partial"] is True
    sent = b"".join(export.body for export in collector.exports)
    assert b"Parquet" not in sent
    assert key.encode() not in sent


def test_a_failed_run_says_so(sandbox: Sandbox, mock: MockProvider, collector: Collector) -> None:
    mock.script("ada", Failure("bad_key"))
    sandbox.call_error("panel", question(*sandbox.add_models("ada")))
    assert collector.span("invoke_workflow panel")["error.type"] == "upstream_error"


def test_steps_nest_under_the_callers_trace(sandbox: Sandbox, collector: Collector) -> None:
    sandbox.env |= {"TRACEPARENT": f"00-{TRACE}-{PARENT}-01", "TRACESTATE": "shop=7"}
    models = sandbox.add_models("ada", "bo")

    result = sandbox.call("sequence", {"prompts": ["One?", "Two?"], "models": models})

    root, spans = collector.span("invoke_workflow sequence"), collector.spans()
    assert (root.raw.trace_id.hex(), root.raw.parent_span_id.hex()) == (TRACE, PARENT)
    assert {span.raw.trace_state for span in spans} == {"shop=7"}
    steps = {span["consult.run.id"]: span for span in spans if is_under(span, root)}
    assert list(steps) == [step["run_id"] for step in result["steps"]]
    calls = [span for span in spans if "consult.call.role" in span.attributes]
    assert all(is_under(call, steps[call["consult.run.id"]]) for call in calls)
    assert spent(calls) == about(result["cost_usd"])


def test_a_resume_counts_no_call_twice(sandbox: Sandbox, collector: Collector) -> None:
    stalled = start_stalled_run(sandbox)
    stalled.process.send_signal(signal.SIGTERM)
    stalled.process.finish()
    assert collector.span("invoke_workflow consult")["error.type"] == "interrupted"
    assert collector.span("chat slow")["consult.call.cost_known"] is False
    first = collector.spans()
    stalled.release.set()

    result = sandbox.call("resume_run", {"run_id": stalled.run_id})

    *calls, run = collector.spans()[len(first) :]
    assert [call.raw.name for call in calls] == ["chat slow", "chat judge"]
    assert (run["consult.run.id"], run["consult.run.resumed"]) == (stalled.run_id, True)
    assert run["consult.run.replayed_calls"] == 2
    assert spent(collector.spans()) == about(result["cost_usd"])


def test_the_variables_for_traces_come_first(sandbox: Sandbox, collector: Collector) -> None:
    sandbox.env |= {
        "OTEL_EXPORTER_OTLP_ENDPOINT": sandbox.closed.url,
        "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": f"{collector.url}/own/path",
        "OTEL_EXPORTER_OTLP_PROTOCOL": "grpc",
        "OTEL_EXPORTER_OTLP_TRACES_PROTOCOL": "http/json",
        "OTEL_EXPORTER_OTLP_HEADERS": "other=1",
        "OTEL_EXPORTER_OTLP_TRACES_HEADERS": " Authorization = Basic%20YQ== , x-org=a%2Cb%zz,",
        "OTEL_RESOURCE_ATTRIBUTES": "service.name=lost,team=caf%C3%A9,stray,%FF=%FF",
        "OTEL_SERVICE_NAME": "shop",
    }
    sandbox.call("panel", question(*sandbox.add_models("ada")))

    export, resource = collector.exports[-1], collector.span("chat ada").resource
    assert (export.path, export.headers["authorization"]) == ("/own/path", "Basic YQ==")
    assert (export.headers["x-org"], export.headers.get("other")) == ("a,b%zz", None)
    assert (resource["service.name"], resource["team"]) == ("shop", "café")


def test_only_the_home_folders_env_file_names_a_collector(
    sandbox: Sandbox, collector: Collector
) -> None:
    line = f"OTEL_EXPORTER_OTLP_ENDPOINT={sandbox.env.pop('OTEL_EXPORTER_OTLP_ENDPOINT')}/\n"
    args = question(*sandbox.add_models("ada"))
    (sandbox.cwd / ".env").write_text(line)
    sandbox.call("panel", args)
    assert not collector.exports

    (sandbox.state / ".env").write_text(line)
    sandbox.call("panel", args)
    assert len(collector.spans()) == 2
    assert collector.exports[0].path == "/v1/traces"


@pytest.mark.parametrize(
    ("variables", "count"),
    [
        ({"OTEL_SDK_DISABLED": "TRUE"}, 0),
        ({"OTEL_TRACES_EXPORTER": "none"}, 0),
        ({"OTEL_TRACES_EXPORTER": "console,otlp", "OTEL_SDK_DISABLED": "false"}, 2),
        ({"OTEL_EXPORTER_OTLP_PROTOCOL": "grpc"}, 0),
        ({"TRACEPARENT": f"00-{TRACE}-{PARENT}-00"}, 0),
        ({"TRACEPARENT": f"00-{TRACE}-{PARENT}-00", "OTEL_TRACES_SAMPLER": "always_on"}, 2),
        ({"TRACEPARENT": f"00-{'0' * 32}-{PARENT}-00"}, 2),
        ({"TRACEPARENT": f"00-{TRACE}-b7"}, 2),
        ({"OTEL_TRACES_SAMPLER": "parentbased_always_off"}, 0),
        *(
            (
                {
                    "TRACEPARENT": f"00-{digit * 32}-{PARENT}-01",
                    "OTEL_TRACES_SAMPLER": "traceidratio",
                    "OTEL_TRACES_SAMPLER_ARG": "0.25",
                },
                count,
            )
            for digit, count in (("b", 0), ("c", 2))
        ),
    ],
)
def test_what_switches_it_off(
    sandbox: Sandbox, collector: Collector, variables: dict[str, str], count: int
) -> None:
    sandbox.call("panel", question(*sandbox.add_models("ada")), env=variables)
    assert (len(collector.spans()), bool(collector.exports)) == (count, bool(count))


def test_the_headers_reach_only_the_collector(sandbox: Sandbox, collector: Collector) -> None:
    sandbox.env["OTEL_EXPORTER_OTLP_HEADERS"] = f"authorization=Bearer%20{TOKEN},x-org=shop"
    claude = StandIn(sandbox, "claude")

    result = claude.ask(f"Is {TOKEN} a good token?")

    (call,) = claude.noted("calls")
    assert not [name for name in call["env"] if name.startswith("OTEL_")]
    assert TOKEN not in json.dumps([call, result])
    assert collector.exports[-1].headers["authorization"] == f"Bearer {TOKEN}"
    assert collector.span("invoke_agent claude")["gen_ai.usage.input_tokens"] == 100
    files = [path for path in sandbox.state.rglob("*") if path.is_file()]
    assert not any(TOKEN.encode() in path.read_bytes() for path in files)


def test_a_detached_task_has_a_span(sandbox: Sandbox, collector: Collector) -> None:
    sandbox.configure(tasks=True)
    StandIn(sandbox, "codex")

    task_id = dispatch(sandbox)

    assert ending(sandbox, task_id)["state"] == "succeeded"
    span = collector.span("invoke_agent codex")
    assert (span["consult.task.id"], span["gen_ai.usage.output_tokens"]) == (task_id, 10)


def test_the_library_has_sent_all_once_it_is_closed(sandbox: Sandbox, collector: Collector) -> None:
    host = sandbox.binary.with_name("library_host")
    if not host.exists():
        pytest.skip("The library's host is built only with a sanitizer; run scripts/test.")
    args = json.dumps(question(*sandbox.add_models("ada")))

    done = sandbox.launch([str(host), "plain", "panel", args]).finish()

    assert (done.returncode, done.stderr) == (0, "")
    assert [span.raw.name for span in collector.spans()] == ["chat ada", "invoke_workflow panel"]


@pytest.mark.threads
def test_a_server_tries_a_busy_collector_again(sandbox: Sandbox, collector: Collector) -> None:
    collector.statuses = [200, 503, 200]
    args = question(*sandbox.add_models("ada"))
    client = Connection(sandbox)

    ids = [client.outcome(each)["run_id"] for each in [client.start("panel", args) for _ in "abc"]]

    wait_until(lambda: len(collector.spans()) == 6, "every span, while the server still runs")
    assert spans_in(collector.exports[1])
    assert sorted(span["consult.run.id"] for span in collector.spans()) == sorted(ids * 2)


@pytest.mark.full
def test_the_queue_keeps_the_newest_spans(sandbox: Sandbox, collector: Collector) -> None:
    collector.delay = None
    sandbox.env["OTEL_EXPORTER_OTLP_TIMEOUT"] = "0"
    sandbox.configure(defaults={"max_day_usd": 1000})
    sandbox.add_models("ada")
    client = Connection(sandbox)
    for _ in range(33):
        last = client.call("panel", question("ada:64"))
    collector.release.set()

    assert len(wait_until(collector.spans)) == 2048
    assert collector.spans()[-1]["consult.run.id"] == last["run_id"]


@pytest.mark.parametrize("fault", ["refuses", "hangs", "errs"])
def test_a_dead_collector_goes_unnoticed(
    sandbox: Sandbox, collector: Collector, fault: str
) -> None:
    del sandbox.env["CONSULT_TRACE_WAIT_MS"]
    sandbox.env["OTEL_EXPORTER_OTLP_TIMEOUT"] = "0"  # so a wait for an answer would never end
    collector.statuses, collector.delay = [503], None if fault == "hangs" else 0
    if fault == "refuses":
        sandbox.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = sandbox.closed.url

    done = sandbox.start("panel", question(*sandbox.add_models("ada"))).finish()

    assert (done.returncode, json.loads(done.stdout)["state"]) == (0, "done")
    assert "127.0.0.1" not in done.stdout + done.stderr


def test_doctor_tries_the_collector(sandbox: Sandbox, collector: Collector) -> None:
    sandbox.env["OTEL_EXPORTER_OTLP_HEADERS"] = "x-org=unlisted"
    sandbox.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = collector.url.replace("//", "//me:hidden@")
    collector.statuses = [200, 401]

    works, refused = tracing_check(sandbox), tracing_check(sandbox)

    assert (works["state"], refused["state"]) == ("ok", "fault")
    assert f"{collector.url}/v1/traces" in works["detail"]
    assert "HTTP 401. Check OTEL_EXPORTER_OTLP_HEADERS" in refused["detail"]
    assert "unlisted" not in refused["detail"]
    assert not collector.spans()
    sandbox.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = sandbox.closed.url
    assert "No connection" in tracing_check(sandbox)["detail"]
    del sandbox.env["OTEL_EXPORTER_OTLP_ENDPOINT"]
    assert tracing_check(sandbox)["detail"] == "Off"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OTEL_EXPORTER_OTLP_ENDPOINT", "localhost:4318"),
        ("OTEL_EXPORTER_OTLP_TRACES_PROTOCOL", "grpc"),
        ("OTEL_EXPORTER_OTLP_HEADERS", f"Authorization: Bearer {TOKEN}"),
        ("OTEL_EXPORTER_OTLP_HEADERS", f"a={TOKEN}%0D%0Ab: c"),
        ("OTEL_EXPORTER_OTLP_TIMEOUT", "10s"),
        ("OTEL_TRACES_SAMPLER", "xray"),
    ],
)
def test_doctor_names_a_bad_setting(
    sandbox: Sandbox, collector: Collector, name: str, value: str
) -> None:
    sandbox.env[name] = value
    check = tracing_check(sandbox)
    assert (check["state"], check["detail"].split()[0]) == ("fault", name)
    assert TOKEN not in check["detail"]
    assert not collector.exports


@pytest.mark.full
@pytest.mark.parametrize("protocol", ["http/protobuf", "http/json"])
def test_the_real_collector_passes_them_on(
    sandbox: Sandbox, mock: MockProvider, collector: Collector, protocol: str
) -> None:
    program = ROOT / ".cache/collector/otelcol"
    if not program.exists():
        pytest.skip("scripts/test --full builds the OpenTelemetry Collector where there is Go.")
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    config = {
        "receivers": {"otlp": {"protocols": {"http": {"endpoint": address}}}},
        "exporters": {"otlp_http": {"endpoint": collector.url, "compression": "none"}},
        "service": {
            "pipelines": {"traces": {"receivers": ["otlp"], "exporters": ["otlp_http"]}},
            "telemetry": {"metrics": {"level": "none"}},
        },
    }
    (sandbox.home / "otelcol.yaml").write_text(json.dumps(config))
    real = sandbox.launch([str(program), "--config", f"file:{sandbox.home}/otelcol.yaml"])
    wait_until(lambda: "Everything is ready" in real.log.read_text() or real.poll() is not None)
    assert real.poll() is None, real.log.read_text()
    sandbox.env["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://{address}"
    sandbox.env["OTEL_EXPORTER_OTLP_PROTOCOL"] = protocol
    mock.script("bo", Failure("bad_key"))

    assert tracing_check(sandbox)["state"] == "ok"
    result = sandbox.call("panel", question(*sandbox.add_models("ada", "bo")))

    ada, bo = collector.span("chat ada"), collector.span("chat bo")
    assert is_under(ada, collector.span("invoke_workflow panel"))
    assert ada["gen_ai.usage.input_tokens"] == mock.calls("ada")[0].billed.input
    assert ada["gen_ai.response.finish_reasons"] == ["stop"]
    assert ada["consult.call.cost_usd"] == about(result["cost_usd"])
    assert (bo.raw.status.code, len(bo.raw.events)) == (Status.STATUS_CODE_ERROR, 1)
    assert "Collector" in collector.exports[0].headers["user-agent"]
