"""Seeded programs and data of any size, for the interfaces benchmark."""

import math
import multiprocessing
import random
import string
import struct
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path

import smokers
from harness import OUTPUT

WORK = OUTPUT / "interfaces"

# peers/forward.py has the same two. The second has no layer for which hunch has its own kernel.
NETWORKS = {
    "lenet": "lenet(10)",
    "strided": "layers([conv(32, 3, [stride(2), padding(1)]), relu,"
    " conv(64, 3, [stride(2), padding(1)]), relu, linear(128), relu, linear(10)])",
}


def write(name: str, lines: Iterable[str]) -> Path:
    WORK.mkdir(parents=True, exist_ok=True)
    with (WORK / name).open("w") as file:
        file.writelines(f"{line}\n" for line in lines)
    return WORK / name


def noise(rows: int, *shape: int) -> Path:
    """An IDX file of random bytes."""
    path, width = WORK / f"noise-{rows}-{len(shape)}.idx", math.prod(shape)
    header = struct.pack(f">4B{1 + len(shape)}I", 0, 0, 8, 1 + len(shape), rows, *shape)
    if not path.exists() or path.stat().st_size != len(header) + rows * width:
        WORK.mkdir(parents=True, exist_ok=True)
        draw = random.Random(rows)
        with path.open("wb") as file:
            file.write(header)
            file.writelines(draw.randbytes(width) for _ in range(rows))
    return path


def sums(pairs: int, network: str = "lenet") -> Iterator[str]:
    yield f"picture_file('{noise(2 * pairs, 28, 28)}')."
    yield ":- picture_file(File), dataset(img, idx(File))."
    yield f":- network(digit_net, {NETWORKS[network]})."
    yield "nn(digit_net, [X], D, [0,1,2,3,4,5,6,7,8,9]) :: digit(X, D)."
    yield "addition(X, Y, Sum) :- digit(X, A), digit(Y, B), Sum is A + B."
    yield f"pair(img(I), img(J), Sum) :- between(0, {pairs - 1}, I), J is I + {pairs},"
    yield "    Sum is I mod 19."
    yield "query(addition(X, Y, Sum)) :- pair(X, Y, Sum)."


def points(rows: int) -> Iterator[str]:
    """A network so small that a million queries take seconds."""
    yield f":- dataset(point, idx('{noise(rows, 4).name}'))."
    yield ":- network(side_net, layers([linear(2)]))."
    yield "nn(side_net, [X], Side, [left, right]) :: side(X, Side)."
    yield "0.1::glitch(_)."
    yield "leans(X) :- side(X, left) ; glitch(sensor)."


def wide(weights: int) -> Iterator[str]:
    yield f":- dataset(img, idx('{noise(2, 28, 28).name}'))."
    yield f":- network(wide_net, layers([linear({max(1, weights // 784)}), relu, linear(2)]))."
    yield "nn(wide_net, [X], Kind, [cat, dog]) :: kind(X, Kind)."


def table(rows: int) -> Iterator[str]:
    lines = (f"item{row},{row % 997},{row / 8}" for row in range(rows))
    yield f"table_file('{write(f'table-{rows}.csv', ['item,shelf,price', *lines])}')."


def png(pixels: bytes, side: int) -> bytes:
    lines = b"".join(b"\0" + pixels[at : at + side] for at in range(0, len(pixels), side))
    header = struct.pack(">2I5B", side, side, 8, 0, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(lines), b"IEND"
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def photos(count: int) -> Iterator[str]:
    draw, folder = random.Random(count), WORK / f"photos-{count}"
    for number in range(count):
        file = folder / f"kind{number % 7}" / f"photo{number}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(png(draw.randbytes(16 * 16), 16))
    yield f"photo_folder('{folder}')."
    yield ":- photo_folder(Folder), dataset(photo, images(Folder))."


def animals(rules: int) -> Iterator[str]:
    """Each rule defines a class by six of 40 concepts."""
    draw, names = random.Random(rules), [f"trait{each}" for each in range(40)]
    yield f":- dataset(point, idx('{noise(max(rules, 200), 4).name}'))."
    yield ":- network(trait_net, layers([linear(40)]))."
    yield f":- concepts(trait_net, [{', '.join(f'{name}/1' for name in names)}])."
    for rule in range(rules):
        body = ", ".join(f"{name}(X)" for name in draw.sample(names, 6))
        yield f"weight(1.0) :: {body} ==> kind{rule}(X)."


def plain(facts: int) -> Iterator[str]:
    return (f"stock(item{each}, shelf{each % 997}, {each % 50})." for each in range(facts))


def plain_rules(rules: int) -> Iterator[str]:
    for each in range(rules):
        yield f"ships(item{each}, To) :- stock(item{each}, _, N), ( N > 9 ; near(To) ), open(To)."


def road(links: int) -> Iterator[str]:
    """Towns in a row, each linked to the next two. A plain call finds no way to the last."""
    draw, last = random.Random(links), links // 2
    for town in range(last):
        for step in 1, 2:
            blocked = town < last // 2 <= town + step
            chance = 0.4 if blocked else draw.uniform(0.9, 0.999)
            yield f"{chance:.4f}::link({town}, {town + step})."
    yield f"reach({last})."
    yield "reach(X) :- link(X, Y), reach(Y)."
    yield "query(reach(0))."


def machine(rules: int) -> Iterator[str]:
    """A tree of parts. Each has a predicate of its own, and works if its two children do."""
    for part in range(1, rules + 1):
        below = [f"works_{child}" for child in (2 * part, 2 * part + 1) if child <= rules]
        yield f"0.9999::works_{part}{' :- ' if below else ''}{', '.join(below)}."
    yield "query(works_1)."


def clinic(patients: int) -> Iterator[str]:
    """Independent cases, each with its evidence and its query."""
    draw = random.Random(patients)
    yield "t(0.1)::ill(P) :- patient(P)."
    yield "0.9::positive(P) :- ill(P)."
    yield "0.05::positive(P) :- patient(P)."
    yield "query(ill(P)) :- patient(P)."
    for patient in range(patients):
        yield f"patient({patient})."
    for patient in range(patients):
        yield f"evidence(positive({patient}), {str(draw.random() < 0.2).lower()})."


def coins(count: int) -> Iterator[str]:
    """A learnable probability for each coin."""
    return (f"t(_)::heads({coin})." for coin in range(count))


def dictionary(entries: int) -> Iterator[str]:
    draw = random.Random(entries)
    letters = string.ascii_lowercase
    words = ("".join(draw.choices(letters, k=draw.randint(4, 12))) for _ in range(entries))
    yield f"word_file('{write(f'words-{entries}.txt', words)}')."


def town(people: int) -> Iterator[str]:
    """Friends and smokers, with half of the people observed."""
    sample = smokers.Town.sample(people)
    yield ":- unknown([smokes(person), cancer(person)])."
    yield "weight(t(1.5)) :: smokes(X) ==> cancer(X)."
    yield "weight(t(0.4)) :: friends(X, Y), smokes(X) ==> smokes(Y)."
    yield from (f"person({person})." for person in range(people))
    for person, others in enumerate(sample.friends):
        yield from (f"friends({person}, {other})." for other in others)
    for name, truths in ("smokes", sample.smokes), ("cancer", sample.cancer):
        for person in range(people // 2):
            yield f"evidence({name}({person}), {str(truths[person]).lower()})."


def traits(rules: int) -> Iterator[str]:
    """A weighted rule for each of many features."""
    draw = random.Random(rules)
    yield ":- unknown(spam(message))."
    yield from (f"message({message})." for message in range(rules))
    for word in range(rules):
        yield from (f"has({draw.randrange(rules)}, w{word})." for _ in range(3))
    for word in range(rules):
        yield f"weight(t({draw.uniform(-1, 1):.3f})) :: has(M, w{word}) ==> spam(M)."
    for message in range(rules // 2):
        yield f"evidence(spam({message}), {str(draw.random() < 0.5).lower()})."


def alchemy(people: int) -> Iterator[str]:
    """A database for the formulas of smokers.py."""
    yield smokers.Town.sample(people).database(people // 2)


PROGRAMS: dict[str, Callable[[int], Iterable[str]]] = {
    each.__name__: each
    for each in (
        sums,
        points,
        wide,
        plain,
        table,
        photos,
        animals,
        plain_rules,
        road,
        machine,
        clinic,
        coins,
        dictionary,
        town,
        traits,
        alchemy,
    )
}


@cache
def program(name: str, size: int) -> Path:
    """Another process writes it, because a child's peak memory starts from its parent's size."""
    file = f"{name}-{size}.{'db' if name == 'alchemy' else 'pl'}"
    writer = multiprocessing.get_context("fork").Process(
        target=write, args=(file, PROGRAMS[name](size))
    )
    writer.start()
    writer.join()
    return WORK / file
