"""Runs random kernels with `sprue` from PATH, and compares them with the same programs in C."""

import argparse
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from control import generate
from program import c_file
from shrink import shrink

HERE = Path(__file__).resolve().parent
CC = ["cc", "-std=gnu17", "-fsigned-char", "-fno-strict-aliasing", f"-I{HERE}"]
BATCH = 20  # kernels in one C file
TIMEOUT = 300  # seconds, for any one command


@dataclass
class Failure:
    kind: str
    detail: str


def run(command, folder):
    """Returns None, or how the command failed."""
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        return Failure("no answer", f"in {TIMEOUT} s")
    if done.returncode:
        return Failure(f"exit status {done.returncode}", done.stderr.decode(errors="replace"))
    return None


def build_runtime(folder, flags):
    sources = [HERE / "fibers.c", HERE / "lanes.c", HERE / "memory.c"]
    subprocess.run([*CC, *flags, "-O2", "-c", *sources], cwd=folder, check=True)
    return [*flags, *(folder / source.with_suffix(".o").name for source in sources)]


def build_reference(programs, runtime, folder):
    (folder / "kernels.c").write_text(c_file(programs))
    return run([*CC, "-O0", "-w", "kernels.c", *runtime, "-o", "reference"], folder)


@cache
def noise():
    return random.Random(0).randbytes(4 << 20)


def write_inputs(program, folder):
    for slot, buffer in enumerate(program.buffers):
        start = (program.seed * 7919 + slot * 104729) % (len(noise()) - buffer.size)
        (folder / f"{buffer.name}.bin").write_bytes(noise()[start : start + buffer.size])


def sprue_command(program):
    command = ["sprue", "run", "kernel.metal", "--timeout", "60", *program.dispatch.options()]
    command += [f"{buffer.name}={buffer.name}.bin" for buffer in program.buffers]
    command += program.values()
    for buffer in program.buffers:
        if buffer.written:
            command += ["--save", f"{buffer.name}={buffer.name}.got.bin"]
    return command


def compare(name, folder):
    got, expected = ((folder / f"{name}.{end}.bin").read_bytes() for end in ("got", "expected"))
    if got == expected:
        return None
    words = range(0, max(len(got), len(expected)), 4)
    wrong = [at for at in words if got[at : at + 4] != expected[at : at + 4]]
    a, b = (int.from_bytes(data[wrong[0] : wrong[0] + 4], "little") for data in (got, expected))
    detail = f"{len(wrong)} of {len(words)} words of '{name}' differ"
    return Failure("wrong result", f"{detail}; word {wrong[0] // 4} is {a:#x}, not {b:#x}")


def compare_all(program, folder):
    return next(filter(None, (compare(b.name, folder) for b in program.buffers if b.written)), None)


def run_reference(program, position, folder, backwards):
    """`position` is the program's among the kernels of the folder's reference."""
    command = ["./reference", str(position), str(int(backwards))]
    command += program.dispatch.reference_options()
    command += [("w:" if b.written else "r:") + b.name for b in program.buffers]
    failure = run(command, folder)
    return failure and Failure("invalid program", failure.detail or failure.kind)


def check_other_order(program, position, folder):
    """Runs the reference again, backwards, keeping the first run's results to compare."""
    for name in (b.name for b in program.buffers if b.written):
        (folder / f"{name}.expected.bin").rename(folder / f"{name}.got.bin")
    failure = run_reference(program, position, folder, True) or compare_all(program, folder)
    return failure and Failure("invalid program", f"with threads in reverse: {failure.detail}")


def check(program, position, options, folder):
    write_inputs(program, folder)
    failure = run_reference(program, position, folder, False)
    failure = failure or check_other_order(program, position, folder)
    if failure or options.reference_only:
        return failure
    (folder / "kernel.metal").write_text(program.metal())
    for old in folder.glob("*.got.bin"):
        old.unlink()
    return run(sprue_command(program), folder) or compare_all(program, folder)


def check_alone(program, options, folder):
    if failure := build_reference([program], options.runtime, folder):
        return Failure("invalid program", "".join(re.findall(".*error.*\n", failure.detail)))
    return check(program, 0, options, folder)


def keep(program, failure, options):
    """Leaves the case in a folder of its own, and returns the report."""
    folder = options.keep.resolve() / str(program.seed)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    if options.shrink and failure.kind != "invalid program":

        def fails(candidate):
            outcome = check_alone(candidate, options, folder)
            return outcome is not None and outcome.kind == failure.kind

        shrink(program, fails)
    failure = check_alone(program, options, folder) or Failure(failure.kind, "only sometimes")

    command = sprue_command(program)
    if "SPRUE_CPU" in os.environ:
        command = ["env", f"SPRUE_CPU={os.environ['SPRUE_CPU']}", *command]
    steps = ['cd "$(dirname "$0")"', shlex.join(command)]
    steps += [f"cmp {b.name}.got.bin {b.name}.expected.bin" for b in program.buffers if b.written]
    (folder / "run.sh").write_text(" &&\n".join(steps) + "\n")
    detail = "\n    ".join(failure.detail.splitlines()[:6])
    return f"seed {program.seed}: {failure.kind}: {detail}\n    sh {folder / 'run.sh'}"


def check_batch(options, seeds):
    """Returns the number of failures."""
    programs, failures = [generate(seed) for seed in seeds], 0
    with tempfile.TemporaryDirectory() as name:
        broken = build_reference(programs, options.runtime, Path(name))
        for position, program in enumerate(programs):
            if broken:
                failure = check_alone(program, options, Path(name))
            else:
                failure = check(program, position, options, Path(name))
            if failure:
                print(keep(program, failure, options), flush=True)
                failures += 1
    return failures


def seed_range(text):
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def parse_options():
    parser = argparse.ArgumentParser(prog="tests/random", description=__doc__)
    add = parser.add_argument
    add("seeds", type=seed_range, help="SEED, or FIRST:END without END itself")
    add("-j", "--jobs", type=int, default=1)
    add("--keep", type=Path, default=Path("build/random"), help="where failing cases are left")
    add("--shrink", action="store_true", help="make each failing case as small as possible")
    add("--show", action="store_true", help="print the kernels and run nothing")
    add("--reference-only", action="store_true", help="test the generator: C alone, under UBSan")
    return parser.parse_args()


def main():
    options = parse_options()
    seeds = options.seeds
    if options.show:
        for program in map(generate, seeds):
            print(f"// {shlex.join(sprue_command(program))}\n{program.metal()}")
        return 0

    if not options.reference_only and not shutil.which("sprue"):
        sys.exit("no `sprue` on PATH")
    os.environ.setdefault("SPRUE_CACHE", "off")
    flags = ["-fsanitize=undefined", "-fno-sanitize-recover"] if options.reference_only else []
    size = max(1, min(BATCH, len(seeds) // options.jobs))
    batches = [seeds[i : i + size] for i in range(0, len(seeds), size)]
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(options.jobs) as pool:
        options.runtime = build_runtime(Path(name), flags)
        failures = sum(pool.map(partial(check_batch, options), batches))
    verb = "are valid" if options.reference_only else "agree"
    print(f"{len(seeds) - failures} of {len(seeds)} kernels {verb}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
