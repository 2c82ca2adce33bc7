"""Times a guarded call, which is a check and a report, against a real service on loopback."""

import asyncio
import statistics
import tempfile
import time
from pathlib import Path

from harness import Service, configure
from office import CATALOG

PLAN = [{"tool": "send_email", "arguments": {"to": {"one_of": ["lee@acme.com"]}}}]
# The API takes bodies of up to 1 MiB, so the large payload leaves room for the rest of the request.
CASES = [("small", 64, 1000), ("1 MiB", 2**20 - 1024, 50)]
WARM_UP = 10


async def measure(task, way, size, rounds):
    """Give the milliseconds until the tool starts, and until its result is back."""
    arguments = {"to": "lee@acme.com", "body": "x" * size}
    checks, calls = [], []
    for _ in range(WARM_UP + rounds):
        start = time.perf_counter()
        call = ("send_email", arguments, lambda **_: time.perf_counter())
        started = await task.acall(*call) if way == "async" else task.call(*call)
        calls.append((time.perf_counter() - start) * 1000)
        checks.append((started - start) * 1000)
    return checks[WARM_UP:], calls[WARM_UP:]


async def main(service):
    print("| Client | Payload | Check p50 (ms) | Check p95 (ms) | With report p50 (ms) |\n|---|---|---|---|---|")
    async with service.remit.task("Email Lee.", user="anne", mode="autonomous", permissions=PLAN) as task:
        for way in ["blocking", "async"]:
            for name, size, rounds in CASES:
                checks, calls = await measure(task, way, size, rounds)
                figures = statistics.median(checks), statistics.quantiles(checks, n=20)[-1], statistics.median(calls)
                print(f"| {way} | {name} |", *(f"{figure:.2f} |" for figure in figures))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Service(configure(Path(folder), [CATALOG])) as running:
        asyncio.run(main(running))
