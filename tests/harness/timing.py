"""Measuring what a command costs."""

import os
from collections.abc import Mapping, Sequence
from statistics import median

from harness.tools import CommandFailure, Word


def cpu_seconds(command: Sequence[Word]) -> float:
    """The user and system time of the whole process."""
    words = [str(word) for word in command]
    _, status, usage = os.wait4(os.posix_spawnp(words[0], words, os.environ), 0)
    if status != 0:
        raise CommandFailure(words[0], os.waitstatus_to_exitcode(status), "while it was being timed")
    return usage.ru_utime + usage.ru_stime


def interleaved_cpu_seconds(commands: Mapping[str, Sequence[Word]], runs: int) -> dict[str, float]:
    """The median time of each command. They take turns, so that a change in the machine's load touches all alike."""
    rounds = [{name: cpu_seconds(command) for name, command in commands.items()} for _ in range(runs)]
    return {name: median(times[name] for times in rounds) for name in commands}
