"""Run the benchmarks, each beside its peer, and print the table that docs/benchmarks.md holds."""

import argparse
from importlib import import_module

JOBS = ("startup", "readers", "textrank", "moments", "watch", "training", "verify", "endpoint")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; all by default")
parser.add_argument("--quick", action="store_true", help="small inputs only")
arguments = parser.parse_args()

print("| Job | hearsay | Peer | Peer / hearsay | Target | Notes |\n| --- | --- | --- | --- | --- | --- |")
for job in arguments.jobs or JOBS:
    for row in import_module(f"benchmarks.{job}").measure(arguments.quick):
        times = f"{row.ours:.3g} s | {row.peer:.3g} s | {row.peer / row.ours:.3g}x"
        print(f"| {row.job} | {times} | {row.target} | {row.note} |", flush=True)
