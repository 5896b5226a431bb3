"""Prints one total for cmocka and pytest: count_tests.py CTEST_XML PYTEST_XML."""

import re
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree


def has_failed(case: ElementTree.Element) -> bool:
    return case.find("failure") is not None or case.find("error") is not None


def count_cmocka(report: ElementTree.Element) -> Counter[str]:
    """CTest knows only programs, so the cases are counted in what each one printed."""
    counts: Counter[str] = Counter()
    for program in report.iter("testcase"):
        output = program.findtext("system-out", "")
        passed = output.count("[       OK ]")
        skipped = len(set(re.findall(r"\[  SKIPPED \] (\w+)$", output, re.MULTILINE)))
        failed = output.count("[ RUN      ]") - passed - skipped
        # A leak fails the program after its last case has passed.
        if program.get("status") != "run":
            failed = max(failed, 1)
        counts.update(passed=passed, failed=failed, skipped=skipped)
    return counts


def count_pytest(report: ElementTree.Element) -> Counter[str]:
    """A test that fails and then has an error in its teardown is listed twice."""
    outcomes = {}
    for case in report.iter("testcase"):
        unfailed = "passed" if case.find("skipped") is None else "skipped"
        outcomes[case.get("classname"), case.get("name")] = (
            "failed" if has_failed(case) else unfailed
        )
    return Counter(outcomes.values())


def main(ctest_xml: Path, pytest_xml: Path) -> int:
    counts: Counter[str] = Counter()
    for path, count in ((ctest_xml, count_cmocka), (pytest_xml, count_pytest)):
        # A runner that wrote no report did not get as far as running its tests.
        counts.update(count(ElementTree.parse(path).getroot()) if path.exists() else {"failed": 1})
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {counts['failed']} failed{skipped}")
    return 1 if counts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2])))
