"""What the methods return, and what their progress events hold."""

from enum import Enum
from typing import Literal

from ._record import Record


class Status(str, Enum):
    """How a panellist's call ended. Only OK and TRUNCATED have an answer."""

    OK = "OK"
    TRUNCATED = "TRUNCATED"
    EMPTY = "EMPTY"
    REFUSED = "REFUSED"
    CONTENT_FILTERED = "CONTENT_FILTERED"
    RATE_LIMITED = "RATE_LIMITED"
    TIMEOUT = "TIMEOUT"
    MALFORMED = "MALFORMED"
    ERROR = "ERROR"

    def __str__(self) -> str:
        return self.name


class Capsule(Record):
    """An answer to a decision, in about 200 tokens."""

    kind: Literal["decision"]
    position: str
    recommendation: str | None
    key_points: list[str]
    unique_claims: list[str]
    caveats: list[str]
    confidence: float | None


class ResearchCapsule(Record):
    kind: Literal["research"]
    claims: list[str]
    evidence: list[str]
    uncertainties: list[str]
    sources_cited: list[str]
    confidence: float | None


class Finding(Record):
    severity: str | None
    file: str | None
    line_range: list[int] | None
    category: str | None
    summary: str
    suggestion: str | None


class ReviewCapsule(Record):
    kind: Literal["review"]
    overall_verdict: str | None
    findings: list[Finding]
    confidence: float | None


class ManifestEntry(Record):
    """One panellist's part. `call("get_run", run_id=..., slug=...)` gives its whole answer."""

    slug: str
    model_id: str
    status: Status
    stance: str | None
    capsule: Capsule | ResearchCapsule | ReviewCapsule | None
    resource_uri: str | None
    privacy_tier: str
    session_id: str | None
    latency_ms: int
    tokens_in: int
    tokens_out: int
    cost_usd: float
    cost_known: bool = True
    error: str | None


class PlannedCall(Record):
    slug: str
    role: str
    model_id: str
    privacy_tier: str
    estimated_usd: float


class LeftOut(Record):
    """A member of the tier that could not be asked."""

    name: str
    reason: str


class SentAttachment(Record):
    label: str
    source: str
    bytes: int
    resource_uri: str


class RunResult(Record):
    """What every run reports. One that is dry, capped or cancelled is `partial`."""

    run_id: str
    tool: str
    state: Literal["running", "done", "failed", "cancelled", "interrupted"]
    cost_usd: float
    cost_known: bool
    max_run_usd: float
    wall_ms: int
    partial: bool
    partial_reason: str | None
    notice: str | None
    estimated_usd: float | None
    over_cap: bool | None
    plan: list[PlannedCall]
    left_out: list[LeftOut]
    attachments: list[SentAttachment]


class PeerRank(Record):
    slug: str
    rank: int
    points: int
    score: float
    ballots: int


class PanelResult(RunResult):
    manifest: list[ManifestEntry]
    peer_ranking: list[PeerRank]


class _Synthesised(RunResult):
    synthesis: str | None
    synthesiser: str | None
    synthesiser_model_id: str | None


class ConsultResult(_Synthesised):
    manifest: list[ManifestEntry]


class SynthesisResult(_Synthesised):
    source_run_id: str | None


class ArbiterVerdict(Record):
    round: int
    arbiter: str
    score: float | None
    scores: dict[str, float] | None
    gaps: list[str]
    reasoning: str | None
    error: str | None


class RefineResult(_Synthesised):
    converged: bool = False
    stop_reason: str | None
    rounds_completed: int = 0
    verdicts: list[ArbiterVerdict]
    final_manifest: list[ManifestEntry]


class SequenceStep(Record):
    step: int
    run_id: str
    synthesis: str | None
    cost_usd: float | None
    partial_reason: str | None


class SequenceResult(RunResult):
    final_synthesis: str | None
    steps: list[SequenceStep]


class Vote(Record):
    answer: str
    count: int
    members: list[str]


class VoteResult(RunResult):
    answer: str | None
    votes: list[Vote]
    calls: int = 0
    unanimous: bool = False
    tied: bool = False
    manifest: list[ManifestEntry]


class ProgressEvent(Record):
    """`event` is such as run_started or call_finished, and `message` is one line for people."""

    event: str
    message: str
    run_id: str | None

    # Of run_progress: rounds or steps.
    done: int | None
    total: int | None

    # Of the call_ events.
    call: int | None
    role: str | None
    slug: str | None
    model_id: str | None
    phase: str | None
    status: str | None
    tokens_out: int | None
    latency_ms: int | None
    cost_usd: float | None
    error: str | None
