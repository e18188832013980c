"""ProbLog programs over graphs, in sizes that can grow."""

from itertools import product


def grid(size: int, undirected: bool) -> str:
    """Whether the far corner of a size x size grid is reachable from the near one."""
    lines = [
        f"0.5::edge(n{row}_{column}, n{row + down}_{column + right})."
        for row, column in product(range(size), repeat=2)
        for down, right in [(0, 1), (1, 0)]
        if row + down < size and column + right < size
    ]
    lines.append("link(X, Y) :- edge(X, Y).")
    if undirected:
        lines.append("link(X, Y) :- edge(Y, X).")
    lines += [
        "path(X, Y) :- link(X, Y).",
        "path(X, Y) :- link(X, Z), path(Z, Y).",
        f"query(path(n0_0, n{size - 1}_{size - 1})).",
    ]
    return "\n".join(lines) + "\n"


def smokers(size: int) -> str:
    """Whether each of at least five people smokes, each a friend of the nearest four on a ring."""
    lines = [f"person(p{i})." for i in range(size)]
    lines += [f"friend(p{i}, p{(i + d) % size})." for i in range(size) for d in (-2, -1, 1, 2)]
    lines += [
        "0.3::stress(X) :- person(X).",
        "0.2::influences(X, Y) :- person(X), person(Y).",
        "smokes(X) :- stress(X).",
        "smokes(X) :- friend(X, Y), influences(Y, X), smokes(Y).",
        "query(smokes(_)).",
    ]
    return "\n".join(lines) + "\n"
