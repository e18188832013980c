"""Times pracmln's fastest weight learner on an .mln file and a .db file."""

import collections
import collections.abc
import json
import sys
import tkinter
import tkinter.filedialog
from time import perf_counter

# pracmln was written for Python 3.5, and imports these from where they were then.
vars(tkinter.filedialog).update(StringVar=tkinter.StringVar)
vars(collections).update(vars(collections.abc) | vars(collections))


def main() -> None:
    from pracmln import MLN, Database
    from pracmln.mln.learning.bpll import BPLL_CG

    start = perf_counter()
    mln = MLN(mlnfile=sys.argv[1], grammar="StandardGrammar")
    databases = Database.load(mln, sys.argv[2])
    learned = mln.learn(databases, BPLL_CG, optimizer="l-bfgs-b", prior_stdev=100, verbose=False)
    end = perf_counter()
    weights = [float(weight) for weight in learned.weights]
    print(json.dumps({"seconds": end - start, "weights": weights}))


if __name__ == "__main__":
    main()
