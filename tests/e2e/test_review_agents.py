"""Reviews by a real agent CLI."""

from support.agent_clis import CLIS
from support.reviewing import AFTER, BEFORE, finding, found
from support.rig import Rig


def test_a_signed_in_cli_reviews_by_default_and_reads_for_itself(rig: Rig) -> None:
    rig.add_agents("claude")
    rig.commit({"sum.c": BEFORE + "\n" * 20 + "int far_away;\n"})
    (rig.cwd / "sum.c").write_text(AFTER + "\n" * 20 + "int far_away;\n")
    reply = found(finding(file=str(rig.cwd / "sum.c")))
    rig.mock.script("cli/claude", CLIS["claude"].read(rig.cwd / "sum.c"), reply)

    result = rig.call("review_changes")

    first, last = rig.mock.calls("cli/claude")
    assert "i <= count" in first.prompt
    assert "far_away" not in first.prompt
    assert "far_away" in last.results[0]
    assert [(each["file"], each["grounded"]) for each in result["findings"]] == [("sum.c", True)]
    assert result["complete"]
    assert result["results"][0]["session_id"]

    session = result["results"][0]["session_id"]
    rig.call("ask_agent", {"agent": "claude", "question": "Why?", "session_id": session})
    assert "i <= count" in rig.mock.calls("cli/claude")[-1].prompt
