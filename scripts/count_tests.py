"""Counts the results that `make check` left in build folders, and prints "N passed, N failed".

A test counts once however many builds ran it, and fails if it failed in any.
"""

import argparse
import collections
import enum
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree


class Outcome(enum.IntEnum):
    """Of two outcomes of one test, the greater stands."""

    SKIPPED = 0
    PASSED = 1
    FAILED = 2


Results = Iterator[tuple[str, Outcome]]


def unit_tests(folder: Path) -> Results:
    if not (folder / "test-suite.log").exists():
        return
    for verdict in [*folder.glob("*.trs"), *folder.glob("tests/**/*.trs")]:
        program = verdict.relative_to(folder).with_suffix("")
        log = verdict.with_suffix(".log").read_text(errors="replace")
        outcomes = []
        for number, report in enumerate(log.split("[ RUN      ] ")[1:]):
            name = report.partition("\n")[0]
            if f"[       OK ] {name}\n" in report:
                outcomes.append(Outcome.PASSED)
            else:
                skipped = f"[  SKIPPED ] {name}\n" in report
                outcomes.append(Outcome.SKIPPED if skipped else Outcome.FAILED)
            yield f"{program} #{number + 1} {name}", outcomes[-1]
        # A leak or a race fails the program after its tests have passed.
        if Outcome.FAILED not in outcomes and ":test-result: PASS" not in verdict.read_text():
            yield str(program), Outcome.FAILED


def program_tests(folder: Path) -> Results:
    for report in folder.glob("cli-tests.xml"):
        for case in ElementTree.parse(report).iter("testcase"):
            tags = {child.tag for child in case}
            outcome = Outcome.SKIPPED if "skipped" in tags else Outcome.PASSED
            failed = tags & {"failure", "error"}
            name = f"{case.get('classname')}.{case.get('name')}"
            yield name, Outcome.FAILED if failed else outcome


def goldens(folder: Path) -> Results:
    for report in folder.glob("goldens.tap"):
        for failed, name in re.findall(r"^(not )?ok \d+[ -]*(\S+)", report.read_text(), re.M):
            yield f"golden {name}", Outcome.FAILED if failed else Outcome.PASSED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--failed-steps", type=int, default=0, help="builds or linters that failed")
    arguments = parser.parse_args()

    outcomes: dict[str, Outcome] = {}
    for folder in arguments.folders:
        for name, outcome in [*unit_tests(folder), *program_tests(folder), *goldens(folder)]:
            outcomes[name] = max(outcome, outcomes.get(name, outcome))
            if outcome is Outcome.FAILED:
                print(f"FAILED in {folder.name}: {name}")
    counts = collections.Counter(outcomes.values())
    failed = max(counts[Outcome.FAILED], arguments.failed_steps)
    skipped = f", {counts[Outcome.SKIPPED]} skipped" if counts[Outcome.SKIPPED] else ""
    print(f"{counts[Outcome.PASSED]} passed, {failed} failed{skipped}")
    return 1 if failed or not counts[Outcome.PASSED] else 0


if __name__ == "__main__":
    sys.exit(main())
