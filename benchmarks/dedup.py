"""CPU beside bib-dedupe. Arguments: the Python of an environment that has it, then CSV files."""

import sys

from benchmarks.measuring import cost_of
from benchmarks.synthetic import FOLDER

PEER = """
import sys, pandas
from bib_dedupe.bib_dedupe import block, cluster, match, prep
names = {"id": "ID", "authors": "author", "issue": "number", "type": "ENTRYTYPE"}
records = pandas.read_csv(sys.argv[1], dtype=str).rename(columns=names)
records["ENTRYTYPE"] = records["ENTRYTYPE"].fillna("article")
cluster(match(block(prep(records, cpu=1), cpu=1), cpu=1))
"""


def main(peer_python: str, *tables: str) -> None:
    ours = theirs = 0.0
    for table in tables:
        (target := FOLDER / "imported.srdesk").unlink(missing_ok=True)
        ours += cost_of("-m", "srdesk", "import", target, table).cpu
        theirs += cost_of("-c", PEER, table, python=peer_python).cpu
    print(f"srdesk {ours:.1f} s of CPU, bib-dedupe {theirs:.1f} s: {theirs / ours:.1f} times less")


if __name__ == "__main__":
    main(*sys.argv[1:])
