"""The tools that have a function of their own. An argument left at None takes its default."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._arguments import Attachment, CapsuleKind, Effort, Panellist, Path, PrivacyTier
from ._calls import ProgressCallback, perform
from ._results import (
    ConsultResult,
    PanelResult,
    RefineResult,
    SequenceResult,
    SynthesisResult,
    VoteResult,
)

_TOOL_NAMES = {"doc_ids": "docIds", "doc_titles": "docTitles"}


async def _run(tool: str, on_progress: ProgressCallback | None, **given: object) -> dict[str, Any]:
    arguments = {_TOOL_NAMES.get(k, k): value for k, value in given.items() if value is not None}
    return await perform(tool, arguments, on_progress)


async def consult(
    prompt: str,
    models: Sequence[Panellist] | None = None,
    *,
    tier: str | None = None,
    roles: Mapping[str, str] | None = None,
    synthesiser: str | None = None,
    rubric: str | None = None,
    attachments: Sequence[Attachment] | None = None,
    stance: str | None = None,
    effort: Effort | None = None,
    max_output_tokens: int | None = None,
    blinded: bool = False,
    capsule_kind: CapsuleKind | None = None,
    extract_capsules: bool = True,
    cwd: Path | None = None,
    doc_ids: Sequence[str] | None = None,
    doc_titles: Sequence[str] | None = None,
    folder: str | None = None,
    max_run_usd: float | None = None,
    max_privacy_tier: PrivacyTier | None = None,
    dry_run: bool = False,
    on_progress: ProgressCallback | None = None,
) -> ConsultResult:
    """Ask a panel, and get one verdict with the dissent kept. `models` overrides `tier`."""
    return ConsultResult(await _run("consult", **locals()))


async def panel(
    prompt: str,
    models: Sequence[Panellist] | None = None,
    *,
    tier: str | None = None,
    peer_rank: bool = False,
    attachments: Sequence[Attachment] | None = None,
    stance: str | None = None,
    effort: Effort | None = None,
    max_output_tokens: int | None = None,
    blinded: bool = False,
    capsule_kind: CapsuleKind | None = None,
    extract_capsules: bool = True,
    cwd: Path | None = None,
    doc_ids: Sequence[str] | None = None,
    doc_titles: Sequence[str] | None = None,
    folder: str | None = None,
    max_run_usd: float | None = None,
    max_privacy_tier: PrivacyTier | None = None,
    dry_run: bool = False,
    on_progress: ProgressCallback | None = None,
) -> PanelResult:
    """Ask everyone at once, and get a capsule of each answer."""
    return PanelResult(await _run("panel", **locals()))


async def refine(
    prompt: str,
    models: Sequence[Panellist] | None = None,
    *,
    tier: str | None = None,
    arbiter: str | None = None,
    threshold: float | None = None,
    max_rounds: int | None = None,
    continuation_id: str | None = None,
    synthesiser: str | None = None,
    rubric: str | None = None,
    attachments: Sequence[Attachment] | None = None,
    stance: str | None = None,
    effort: Effort | None = None,
    max_output_tokens: int | None = None,
    blinded: bool = False,
    capsule_kind: CapsuleKind | None = None,
    extract_capsules: bool = True,
    cwd: Path | None = None,
    doc_ids: Sequence[str] | None = None,
    doc_titles: Sequence[str] | None = None,
    folder: str | None = None,
    max_run_usd: float | None = None,
    max_privacy_tier: PrivacyTier | None = None,
    dry_run: bool = False,
    on_progress: ProgressCallback | None = None,
) -> RefineResult:
    """Ask in rounds, until the arbiter's score reaches `threshold` or the rounds run out."""
    return RefineResult(await _run("refine", **locals()))


async def sequence(
    prompts: Sequence[str],
    models: Sequence[Panellist] | None = None,
    *,
    tier: str | None = None,
    synthesiser: str | None = None,
    rubric: str | None = None,
    attachments: Sequence[Attachment] | None = None,
    stance: str | None = None,
    effort: Effort | None = None,
    max_output_tokens: int | None = None,
    blinded: bool = False,
    capsule_kind: CapsuleKind | None = None,
    extract_capsules: bool = True,
    cwd: Path | None = None,
    doc_ids: Sequence[str] | None = None,
    doc_titles: Sequence[str] | None = None,
    folder: str | None = None,
    max_run_usd: float | None = None,
    max_privacy_tier: PrivacyTier | None = None,
    dry_run: bool = False,
    on_progress: ProgressCallback | None = None,
) -> SequenceResult:
    """Consult on each prompt in turn, showing it the verdicts before it, under one cap."""
    return SequenceResult(await _run("sequence", **locals()))


async def synthesise(
    run_id: str,
    *,
    by_model: str | None = None,
    rubric: str | None = None,
    max_run_usd: float | None = None,
    max_privacy_tier: PrivacyTier | None = None,
    dry_run: bool = False,
    on_progress: ProgressCallback | None = None,
) -> SynthesisResult:
    """Write a new verdict from a stored run's answers, without asking its panel again."""
    return SynthesisResult(await _run("synthesise", **locals()))


async def vote(
    prompt: str,
    models: Sequence[Panellist] | None = None,
    *,
    tier: str | None = None,
    attachments: Sequence[Attachment] | None = None,
    effort: Effort | None = None,
    max_output_tokens: int | None = None,
    doc_ids: Sequence[str] | None = None,
    doc_titles: Sequence[str] | None = None,
    folder: str | None = None,
    max_run_usd: float | None = None,
    max_privacy_tier: PrivacyTier | None = None,
    dry_run: bool = False,
    on_progress: ProgressCallback | None = None,
) -> VoteResult:
    """Settle a question with one short answer: ask two models, and more only if they differ."""
    return VoteResult(await _run("vote", **locals()))
