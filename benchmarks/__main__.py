"""Run the benchmarks, each beside its peer, and print the tables that docs/benchmarks.md holds."""

import argparse
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from benchmarks.tables import markdown, run_job

SECTIONS = {
    "Moments": ("moments", "watch", "textrank"),
    "Verifying and training": ("verify", "endpoint", "training"),
    "Live stories beside those of one batch": ("live_stories",),
    "Evidence": ("evidence",),
    "The desk": ("desk",),
    "Reading": ("readers",),
    "Interfaces": ("interfaces",),
    "Whole commands": ("startup", "commands"),
}
JOBS = [job for jobs in SECTIONS.values() for job in jobs]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"any of {', '.join(JOBS)}; all by default")
parser.add_argument("--quick", action="store_true", help="small inputs only")
arguments = parser.parse_args()
if unknown := set(arguments.jobs) - set(JOBS):
    parser.error(f"there is no job {', '.join(sorted(unknown))}")

# A process for each job, so that none inherits another's libraries, caches or peak memory.
with ProcessPoolExecutor(1, max_tasks_per_child=1) as processes:
    for title, jobs in SECTIONS.items():
        rows = []
        for job in (job for job in jobs if job in (arguments.jobs or JOBS)):
            start = time.perf_counter()
            try:
                rows += processes.submit(run_job, job, arguments.quick).result()
            except Exception:
                print(markdown(title, rows))  # they took minutes
                raise
            print(f"{job} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
        print(markdown(title, rows), end="", flush=True)
