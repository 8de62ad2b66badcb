#!/usr/bin/python3
"""Compile random kernels that have no undefined behaviour, run them, and compare with the same code on the host.

A kernel is named by its seed. Each uses a random subset of the features below, which --only, --with and --without bend.
"""

import argparse
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import host
from harness import runner
from harness.runner import PASSED, Case, Result
from harness.tools import CommandFailure, Failure
from random_module import generate
from random_plan import FEATURES, Plan

# llvm-reduce's passes that keep the kernel's signature and, mostly, its behaviour defined.
REDUCTIONS = (
    "simplify-conditionals-true,simplify-conditionals-false,unreachable-basic-blocks,simplify-cfg,instructions,"
    "ir-passes,functions,global-variables,operands-zero,simplify-instructions"
)


def make_plan(options, seed):
    return Plan(seed, (options.only or set(FEATURES)) - options.without, options.required, options.size)


def make_module(options, workspace, seed):
    plan = make_plan(options, seed)
    text, run = generate(plan)
    # The attributor tells the compiler which of the kernel's inputs are unused, as it does for clang.
    passes = "function(mem2reg)" + ",amdgpu-attributor" * (seed % 2)
    source, module = workspace.write("generated.ll", text), workspace.folder / "kernel.ll"
    with_chip = [f"-mcpu={workspace.target.chip}", f"-passes={passes}"]
    body = workspace.run("opt-22", "-S", *with_chip, source.name, "-o", "-")
    module.write_text(f"; Features: {' '.join(sorted(plan.features))}\n{body}")
    return module, run


def host_output(workspace, module, run, optimization="-O0"):
    try:
        return host.run_on_host(workspace, host.compile_for_host(workspace, module.read_text(), optimization), run)
    except Failure as failure:
        raise Failure(f"on the host: {failure}") from None


def simulated_output(workspace, compiler, module, run):
    return host.run_on_simulator(workspace, workspace.compile(compiler, module), run)


def test(workspace, compiler, module, run):
    actual = simulated_output(workspace, compiler, module, run)
    expected = host_output(workspace, module, run)
    # LLVM's code for the host has faults too, so a difference gets a second opinion.
    if actual != expected and host_output(workspace, module, run, "-O1") != expected:
        raise Failure("the host's results at -O0 and -O1 differ")
    host.require_same(actual, expected, run)


def symptom(failure):
    """What must stay the same while a module shrinks: the message, without its names and numbers."""
    first_line = str(failure).partition("\n")[0]
    return "wrong result" if first_line.startswith("wrong") else re.sub(r"\S*[\d/.@%]\S*", "", first_line)


def is_defined(workspace, compiler, module, run):
    """Whether LLVM's compilers agree on a shrunk module, which they seldom do once its behaviour is undefined."""
    expected = host_output(workspace, module, run)
    if host_output(workspace, module, run, "-O1") != expected:
        return False
    if compiler != "lanec":
        return True
    try:
        peer = workspace.compile("llc-O0", module)
    except CommandFailure:
        return True  # llc lacks some operations on unusual types.
    return host.run_on_simulator(workspace, peer, run) == expected


def still_fails(options, workspace, module, run):
    """llvm-reduce's test of a candidate."""
    try:
        test(workspace, options.compiler, module, run)
    except Failure as failure:
        in_compiler = isinstance(failure, CommandFailure) and not str(failure).startswith("lanec-run")
        return symptom(failure) == options.symptom and (
            in_compiler or is_defined(workspace, options.compiler, module, run)
        )
    return False


def drop_stores(options, workspace, module, run):
    """Remove runs of stores and what only they need. This does most of the shrinking in few steps."""
    text = module.read_text()
    length = text.count("\n  store ")
    while length := length // 2:
        start = 0
        while chosen := list(re.finditer(r"^  store .*\n", text, re.M))[start : start + length]:
            first, last = chosen[0].start(), chosen[-1].end()
            fewer = text[:first] + re.sub(r"^  store .*\n", "", text[first:last], flags=re.M) + text[last:]
            smaller = workspace.run("opt-22", "-S", "-passes=adce", workspace.write("fewer.ll", fewer), "-o", "-")
            if still_fails(options, workspace, workspace.write("candidate.ll", smaller), run):
                text = smaller
            else:
                start += length
    return workspace.write("fewer.ll", text)


def shrink(options, workspace, case, module, run, failure):
    options.symptom = symptom(failure)
    module = drop_stores(options, replace(workspace, keep=False), module, run)
    command = runner.rerun_command(options, case.mcpu, generator_options(options, case))
    script = workspace.write(
        "interesting.sh",
        f"#!/bin/sh\ncd {shlex.quote(str(Path.cwd()))} &&\n"
        f'exec {shlex.join(command)} -j1 --symptom={shlex.quote(options.symptom)} --candidate "$1"\n',
    )
    script.chmod(0o755)
    reduced = workspace.folder / "reduced.ll"
    reducing = [f"--test={script}", f"--delta-passes={REDUCTIONS}", "--max-pass-iterations=2", f"-j={options.jobs}"]
    reducing.append("--ir-passes=function(adce)")
    subprocess.run(["llvm-reduce-22", *reducing, module, "-o", reduced], capture_output=True)
    return f"shrunk to {reduced}" if reduced.exists() else f"llvm-reduce failed with {script}"


def check(options, workspace, case):
    if options.candidate:
        _, run = generate(make_plan(options, case.subject))
        candidate = workspace.write("kernel.ll", options.candidate.read_text())
        if not still_fails(options, workspace, candidate, run):
            raise Failure("the candidate does not fail in the same way")
        return [Result(case.name, PASSED)]
    module, run = make_module(options, workspace, case.subject)
    try:
        test(workspace, options.compiler, module, run)
    except Failure as failure:
        if options.reduce:
            raise Failure(f"{failure}\n  {shrink(options, workspace, case, module, run, failure)}") from None
        raise
    return [Result(case.name, PASSED)]


def generator_options(options, case):
    lists = {"only": options.only, "with": options.required, "without": options.without}
    words = [f"--{name}={','.join(sorted(features))}" for name, features in lists.items() if features]
    return [f"--start={case.subject}", "--count=1", f"--size={options.size}", *words]


def feature_set(text):
    if unknown := set(text.split(",")) - set(FEATURES):
        raise argparse.ArgumentTypeError(f"no such feature: {', '.join(unknown)}")
    return set(text.split(","))


def main():
    features = "".join(f"\n  {name:16}{meaning}" for name, meaning in FEATURES.items())
    parser = runner.make_parser(__doc__ + features)
    add = parser.add_argument
    add("--start", type=int, default=0, metavar="SEED", help="the first seed")
    add("--count", type=int, default=100, metavar="N", help="how many seeds")
    add("--size", type=int, default=40, metavar="N", help="the most statements in a kernel")
    add("--only", type=feature_set, default=set(), metavar="A,B", help="use no other features")
    add("--with", dest="required", type=feature_set, default=set(), metavar="A,B", help="always use these")
    add("--without", type=feature_set, default=set(), metavar="A,B", help="never use these")
    add("--reduce", action="store_true", help="shrink each failing kernel with llvm-reduce; needs --keep")
    add("--candidate", type=Path, help=argparse.SUPPRESS)
    add("--symptom", help=argparse.SUPPRESS)
    options = runner.parse_options(parser)
    if options.reduce and not options.keep:
        parser.error("--reduce needs --keep")
    options.programs = options.programs.with_flags("--verify")
    seeds = range(options.start, options.start + options.count)
    cases = [Case(str(seed), mcpu, seed) for seed in seeds for mcpu in options.mcpu]
    return runner.exit_status(runner.run_cases(options, cases, check, lambda case: generator_options(options, case)))


if __name__ == "__main__":
    sys.exit(main())
