"""Time the engine. Needs the real data and an idle machine; all of it takes 5 to 15 minutes."""

from benchmarks import peers, sizes, sweeps
from benchmarks.reporting import command

BENCHMARKS = sweeps.grid, sweeps.sweeps, peers.peers, sizes.start, sizes.crawl, sizes.growth

command("engine", __doc__, BENCHMARKS)()
