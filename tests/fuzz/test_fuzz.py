"""A short, seeded run of each fuzz target. It starts with the seeds, past findings among them."""

import os
import re
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).parent
RUNS = 500


@pytest.mark.parametrize("target", sorted(path.name for path in (HERE / "seeds").iterdir()))
def test_a_short_run_finds_nothing(target: str, tmp_path: Path) -> None:
    folder = os.environ.get("CONSULT_FUZZERS")
    if not folder:
        pytest.skip("CONSULT_FUZZERS is not set. On Linux, scripts/test builds the targets.")
    # Guidance by compared values would bring in addresses, which differ from run to run.
    options = ["-seed=1", f"-runs={RUNS}", "-use_cmp=0", "-reload=0", "-timeout=120"]
    options += ["-max_len=4096", f"-dict={HERE}/words/{target}.dict"]
    (tmp_path / "corpus").mkdir()

    done = subprocess.run(
        [f"{folder}/fuzz_{target}", *options, "corpus", HERE / "seeds" / target],
        cwd=tmp_path,
        env={"HOME": str(tmp_path), "TMPDIR": str(tmp_path)},
        capture_output=True,
        errors="replace",
        check=False,
    )

    assert done.returncode == 0, done.stderr[-6000:]
    # Coverage grows only if the target reaches code that was built to report it.
    coverage = dict(re.findall(r"(INITED|DONE) +cov: (\d+)", done.stderr))
    assert int(coverage["DONE"]) > int(coverage["INITED"])
