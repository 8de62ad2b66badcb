#!/usr/bin/python3
"""Compare lanec with llc-22 -O2 on the corpus: compile time, peak memory and the code itself.

Both write a relocatable object from the same bitcode, on one thread, verifying their input. Both get Triton's own flags
for its suite. Times are the CPU time of the whole process. Timed runs are never parallel; -j applies to --counts-only.
"""

import argparse
import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from code_metrics import measure_code
from harness import corpus, runner
from harness.runner import Case, Options
from harness.timing import interleaved_cpu_seconds
from harness.tools import ROOT, Failure, Workspace

FORMAT_VERSION = 1
SIDES = ("lanec", "llc")
LARGE_FUNCTION = 100  # Instructions. The ratios of smaller functions say little.
CODE_RATIOS = ("instructions", "memory_instructions", "vgprs", "sgprs")

Json = dict[str, Any]


def peak_kilobytes(workspace: Workspace, command: Sequence[str | Path]) -> int:
    # A child of this process would start with this process's peak as its own, so a small program stands between.
    workspace.run("/usr/bin/time", "--format=%M", "--output=peak", *command)
    return int((workspace.folder / "peak").read_text())


def measure_costs(options: Options, workspace: Workspace, module: Path, compilers: dict[str, str]) -> Json:
    commands = {
        side: workspace.compile_command(compiler, module, "obj", workspace.folder / "timed.o")
        for side, compiler in compilers.items()
    }
    peaks = {side: peak_kilobytes(workspace, command) for side, command in commands.items()}
    return {"peak_kilobytes": peaks, "cpu_seconds": interleaved_cpu_seconds(commands, options.runs)}


def measure_module(options: Options, case: Case) -> Json:
    """Every figure is a pair: {"lanec": ..., "llc": ...}."""
    record: Json = {"mcpu": case.mcpu, "suite": case.subject.parent.name, "name": case.name}
    compilers = {"lanec": options.compiler, "llc": "llc"}
    with runner.open_workspace(options, case.name, case.mcpu, case.module_flags) as workspace:
        try:
            ours, theirs = (
                measure_code(workspace, workspace.compile(compilers[s], case.subject, "obj")) for s in SIDES
            )
            if not options.counts_only:
                record |= measure_costs(options, workspace, case.subject, compilers)
            if options.keep:
                for compiler in compilers.values():
                    workspace.compile(compiler, case.subject, "asm")
        except Failure as failure:
            command = runner.reproducer(options, case.mcpu, case.name, corpus.suite_option(case))
            print(f"FAIL {case.mcpu} {case.name}: {failure}\n  {command}", flush=True)
            return record | {"error": str(failure)}
    record["functions"] = [
        {"name": f"{case.name}/{name}"} | {key: {"lanec": ours[name][key], "llc": figures[key]} for key in figures}
        for name, figures in theirs.items()
        if name in ours and runner.wants_part(options, name)
    ]
    return record


def ratio(key: str) -> Callable[[Json], float]:
    """lanec's figure over llc's. A count of zero is taken as one."""
    return lambda record: float((record[key]["lanec"] or 1) / (record[key]["llc"] or 1))


def summarize_figure(records: list[Json], key: str) -> Json:
    large = [r for r in records if "instructions" not in r or r["instructions"]["llc"] >= LARGE_FUNCTION]
    worst = max(large or records, key=ratio(key))
    return {
        "geometric_mean": geometric_mean(map(ratio(key), records)),
        "worst": {"name": worst["name"], "ratio": ratio(key)(worst)},
        "total": {side: sum(record[key][side] for record in records) for side in SIDES},
    }


def summarize(modules: list[Json]) -> Json:
    functions = [function for module in modules for function in module["functions"]]
    kernels = [function for function in functions if "occupancy" in function]
    ratios = {
        key: summarize_figure(records, key)
        for key in ("cpu_seconds", "peak_kilobytes", *CODE_RATIOS)
        if (records := [record for record in (*modules, *functions) if key in record])
    }
    return {
        "modules": len(modules),
        "kernels": len(kernels),
        "ratios": ratios,
        "scratch_bytes": {side: sum(kernel["scratch_bytes"][side] for kernel in kernels) for side in SIDES},
        "kernels_with_lower_occupancy": sum(ratio("occupancy")(kernel) < 1 for kernel in kernels),
    }


def print_summary(summary: Json) -> None:
    print(f"\n{summary['mcpu']} {summary['suite']}: {summary['modules']} modules, {summary['kernels']} kernels")
    print(f"  {'':20} {'lanec total':>12} {'llc total':>12} {'lanec/llc':>10}   worst")
    for key, figure in summary["ratios"].items():
        totals = " ".join(f"{round(figure['total'][side], 3):12,}" for side in SIDES)
        worst = figure["worst"]
        print(f"  {key:20} {totals} {figure['geometric_mean']:10.3f}   {worst['ratio']:.3f} {worst['name']}")
    print(f"  {'scratch_bytes':20}", *(f"{summary['scratch_bytes'][side]:12,}" for side in SIDES))
    print(f"  occupancy is below llc's in {summary['kernels_with_lower_occupancy']} of {summary['kernels']} kernels")
    if time := summary["ratios"].get("cpu_seconds"):
        mean, least = 1 / time["geometric_mean"], 1 / time["worst"]["ratio"]
        print(f"  lanec is {mean:.1f} times as fast as llc (geometric mean), and at least {least:.1f} times")


def print_worst(modules: list[Json], key: str, count: int) -> None:
    functions = [f for m in modules for f in m["functions"] if key in f and f["instructions"]["llc"] >= LARGE_FUNCTION]
    columns = (*CODE_RATIOS, "scratch_bytes", "occupancy")
    print(f"\n  The worst by {key}, as lanec/llc:\n  {'ratio':>6}", *(f"{column[:12]:>12}" for column in columns))
    for function in sorted(functions, key=ratio(key), reverse=key != "occupancy")[:count]:
        cells = ("{lanec}/{llc}".format_map(function[column]) if column in function else "" for column in columns)
        print(f"  {ratio(key)(function):6.2f}", *(f"{cell:>12}" for cell in cells), "", function["name"])


def build_corpus(options: Options) -> None:
    command = [str(ROOT / "bench/corpus/build.py"), f"--out={options.corpus}", *(["--quick"] if options.quick else [])]
    command += [f"--mcpu={mcpu}" for mcpu in options.mcpu]
    command += [f"--only={suite}" for suite in options.suite or options.default_suites]
    if subprocess.run(command).returncode != 0:
        sys.exit(1)


def make_parser() -> argparse.ArgumentParser:
    parser = runner.make_parser(__doc__)
    corpus.add_options(parser, ["darktable-buffers", "clpeak", "pyopencl", "hashcat", "rocprim", "triton"])
    add = parser.add_argument
    add("--build-corpus", action="store_true", help="build the modules that are missing first")
    add("--counts-only", action="store_true", help="time nothing, and list the worst functions")
    add("--worst", type=int, default=15, metavar="N", help="how many functions --counts-only lists")
    add("--sort", choices=[*CODE_RATIOS, "scratch_bytes", "occupancy"], default="instructions", help="and by what")
    add("--runs", type=int, default=3, metavar="N", help="timed runs of each compiler; the median counts")
    add("--json", type=Path, default=ROOT / "build/bench.json", metavar="FILE", help="where to write every figure")
    return parser


def main() -> int:
    options = runner.parse_options(make_parser())
    if options.build_corpus:
        build_corpus(options)
    cases = [case for case in corpus.cases(options) if re.search(options.module_filter, case.name)]
    with ProcessPoolExecutor(options.jobs if options.counts_only else 1) as pool:
        modules = list(pool.map(partial(measure_module, options), cases))
    groups: dict[tuple[str, str], list[Json]] = {}
    for module in modules:
        if "error" not in module:
            groups.setdefault((module["mcpu"], module["suite"]), []).append(module)
    summaries = []
    for (mcpu, suite), group in groups.items():
        summaries.append({"mcpu": mcpu, "suite": suite} | summarize(group))
        print_summary(summaries[-1])
        if options.counts_only:
            print_worst(group, options.sort, options.worst)
    report = {"version": FORMAT_VERSION, "compiler": options.compiler, "summaries": summaries, "modules": modules}
    options.json.parent.mkdir(parents=True, exist_ok=True)
    options.json.write_text(json.dumps(report, indent=1) + "\n")
    failures = sum("error" in module for module in modules)
    print(f"\n{len(modules) - failures} modules measured, {failures} failed. Every figure is in {options.json}.")
    return 1 if failures or not modules else 0


if __name__ == "__main__":
    sys.exit(main())
