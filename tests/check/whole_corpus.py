#!/usr/bin/python3
"""Run lanec-check on a compiler's relocatable and linked objects for the corpus.

Any finding is a failure, except for the true faults of llc that findings.py lists.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from findings import is_fault_of_llc, run_checker
from harness import corpus
from harness.runner import FAILED, PASSED, Case, Options, Result, exit_status, make_parser, parse_options, run_cases
from harness.tools import CommandFailure, Workspace


def check(options: Options, workspace: Workspace, case: Case) -> Iterator[Result]:
    for filetype in options.filetype or ["obj", "hsaco"]:
        name = f"{case.name}/{filetype}"
        try:
            code = workspace.compile(options.compiler, case.subject, filetype)
        except CommandFailure as failure:
            yield Result(name, "not compiled", str(failure))
            continue
        findings = run_checker(workspace, code)
        is_llc = options.compiler != "lanec"
        unknown = [found for found in findings if not (is_llc and is_fault_of_llc(workspace.target.chip, found))]
        if unknown:
            yield Result(
                name, FAILED, "\n  ".join([f"{len(unknown)} findings", *(found.text for found in unknown[:5])])
            )
        elif findings:
            yield Result(name, "with a known fault of llc", f"{len(findings)} findings, first {findings[0].text}")
        else:
            yield Result(name, PASSED)


def main() -> int:
    parser = make_parser(__doc__)
    corpus.add_options(parser, list(corpus.SUITES))
    parser.add_argument("--filetype", action="append", choices=["obj", "hsaco"], help="repeatable; default: both")
    options = parse_options(parser)
    return exit_status(run_cases(options, corpus.cases(options), check, corpus.suite_option))


if __name__ == "__main__":
    sys.exit(main())
