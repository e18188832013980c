"""The addition program, for the peers that read DeepProbLog's language."""

from functools import reduce

from peers.task import place_values


def addition_program(digits: int) -> str:
    """Defines addition(Image, ..., Sum) by the plain rule, over the network `net`."""
    places = place_values(digits)
    images = ", ".join(f"X{i}" for i in range(len(places)))
    reads = ", ".join(f"digit(X{i}, D{i})" for i in range(len(places)))
    # DeepLog's parser knows no infix arithmetic.
    terms = (f"*({place}, D{i})" for i, place in enumerate(places))
    total = reduce(lambda left, right: f"+({left}, {right})", terms)
    return (
        "nn(net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D).\n"
        f"addition({images}, Sum) :- {reads}, Sum is {total}.\n"
    )
