"""ProbLog: answers a file's queries with the SDD back end."""

import argparse
import json
from time import perf_counter

from problog.program import PrologFile
from problog.sdd_formula import SDD


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    file = parser.parse_args().file
    start = perf_counter()
    answers = SDD.create_from(PrologFile(file)).evaluate()
    seconds = perf_counter() - start
    print(json.dumps({"seconds": seconds, "values": {str(a): p for a, p in answers.items()}}))


if __name__ == "__main__":
    main()
