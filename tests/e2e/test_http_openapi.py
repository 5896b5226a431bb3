"""The OpenAPI document, against a validator and against the server that it describes."""

import json
import sys

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from support import MockProvider, Sandbox
from support.exchange import Json
from support.http_server import HttpServer

# Left out are the two that judge which arguments are accepted: the server is more lenient about
# types than its schemas, and stricter about names.
CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance,unsupported_method,ignored_auth"
)


def test_the_document_is_valid_and_has_each_bound(sandbox: Sandbox) -> None:
    document = HttpServer(sandbox).request("GET", "/openapi.json").json

    OpenAPIV31SpecValidator(document).validate()
    panel = body_schema(document["paths"]["/tools/panel"])
    assert panel["required"] == ["prompt"]
    assert panel["properties"]["models"]["maxItems"] == 64
    assert document["info"]["version"] in sandbox.run("--version").stdout


def body_schema(path: Json) -> Json:
    return dict(path["post"]["requestBody"]["content"]["application/json"]["schema"])


def stock(server: HttpServer) -> Json:
    """Values that name real things, which chance would never find."""
    chat = server.call("consult_agent", {"question": "Why?"})
    (file,) = server.call("rag_upload_files", {"paths": ["notes.md"]})["uploaded"]
    return {
        **dict.fromkeys(("model", "synthesiser", "arbiter", "by_model", "slug"), "ada"),
        **dict.fromkeys(("models", "agents"), ("ada", "bo")),
        **dict.fromkeys(("attachments", "paths"), ("notes.md",)),
        **dict.fromkeys(("run_id", "continuation_id"), "last"),
        "conversationId": chat["conversationId"],
        "documentId": file["documentId"],
        "docIds": [file["documentId"]],
        "tier": "pair",
    }


def mix_in(document: Json, values: Json) -> None:
    for path in document["paths"].values():
        properties = body_schema(path)["properties"] if "post" in path else {}
        for name in properties.keys() & values.keys():
            properties[name] = {"anyOf": [{"enum": [values[name]]}, properties[name]]}


@pytest.mark.parametrize(
    ("phases", "examples"),
    [
        ("fuzzing", 5),
        pytest.param("coverage,fuzzing", 100, marks=[pytest.mark.full, pytest.mark.timeout(1200)]),
    ],
)
def test_schemathesis_finds_no_fault(
    sandbox: Sandbox, mock: MockProvider, phases: str, examples: int
) -> None:
    sandbox.configure(
        tiers={"pair": sandbox.add_models("ada", "bo")},
        defaults={"tier": "pair", "chat_model": "ada", "max_day_usd": 1e6},
        trusted_roots=[str(sandbox.cwd)],
    )
    (sandbox.cwd / "notes.md").write_text("The kettle is in the shed.\n")
    server = HttpServer(sandbox)
    document = server.request("GET", "/openapi.json").json
    mix_in(document, stock(server))
    (sandbox.home / "openapi.json").write_text(json.dumps(document))
    calls_before = len(mock.requests)

    command = [sys.executable, "-m", "schemathesis.cli", "run", "openapi.json", "--url", server.url]
    command += ["--header", f"Authorization: Bearer {server.token}", "--checks", CHECKS]
    command += ["--phases", phases, "--max-examples", str(examples), "--seed", "1"]
    command += ["--generation-database", "none", "--suppress-health-check", "all", "--no-shrink"]
    fuzzer = sandbox.launch([*command, "--request-timeout", "60"], cwd=sandbox.home)
    report, _ = fuzzer.communicate()

    assert fuzzer.returncode == 0, report + fuzzer.log.read_text()
    assert f"Tested: {len(document['paths'])}" in report
    assert len(mock.requests) > calls_before
    server.process.terminate()
    assert server.process.finish().returncode == 0
