"""The peers of hunch's dictionary searches. Each loads first, and times only its queries."""

import json
import os
import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np

TILE = 1000

type Search = Callable[[list[Any]], list[float]]


def rapidfuzz(words: list[str], edits: int) -> Search:
    """A scan of every word. Unlike hunch, it is told how far to look."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    def search(queries: list[str]) -> list[float]:
        table = cdist(
            queries, words, scorer=Levenshtein.distance, score_cutoff=edits, dtype=np.uint8
        )
        return table[np.arange(len(queries)), table.argmin(1)].tolist()

    return search


def symspellpy(words: list[str], edits: int) -> Search:
    """Its index is built for just this many edits, and it compares in compiled code."""
    from symspellpy import SymSpell, Verbosity
    from symspellpy.editdistance import DistanceAlgorithm, EditDistance

    speller = SymSpell(edits, distance_comparer=EditDistance(DistanceAlgorithm.LEVENSHTEIN_FAST))
    for word in words:
        speller.create_dictionary_entry(word, 1)
    return lambda queries: [speller.lookup(query, Verbosity.TOP)[0].distance for query in queries]


def numpy(words: list[str], _: int) -> Search:
    """Products of matrices score every entry, in tiles that stay in the processor's cache."""
    digits = np.array([list(map(int, word)) for word in words])
    one_hot = np.eye(10, dtype=np.float32)[digits].reshape(len(words), -1)
    tiles = [tile.T.copy() for tile in np.split(one_hot, len(words) // TILE)]

    def best_entries(scores: np.ndarray) -> np.ndarray:
        winners = np.array([(scores @ tile).max(1) for tile in tiles]).argmax(0)
        within = [(row @ tiles[tile]).argmax() for row, tile in zip(scores, winners, strict=True)]
        return winners * TILE + within

    def search(queries: list[list[list[float]]]) -> list[float]:
        rows = np.array(queries)
        scores = np.log(rows).astype(np.float32).reshape(len(rows), -1)
        blocks = range(0, len(rows), 250)
        best = np.concatenate([best_entries(scores[at : at + 250]) for at in blocks])
        return np.take_along_axis(rows, digits[best][..., None], 2).prod((1, 2)).tolist()

    return search


def ablkit(words: list[str], _: int) -> Search:
    """At its fastest, where it weighs only the nearest entries and so may miss the best."""
    from ablkit.data.structures import ListData
    from ablkit.reasoning import GroundKB, Reasoner
    from ablkit.utils import ABLLogger

    ABLLogger.get_instance("abl", log_file=os.devnull, log_level="ERROR")

    class Words(GroundKB):
        def _get_GKB(self) -> tuple[list[list[int]], list[int]]:
            return [list(map(int, word)) for word in words], [1] * len(words)

        def logic_forward(self, _: list[int]) -> int:
            return 1

    reasoner = Reasoner(Words(list(range(10)), GKB_len_list=[len(words[0])]), "confidence")

    def best(rows: np.ndarray) -> float:
        example = ListData()
        example.pred_prob, example.pred_pseudo_label = rows, rows.argmax(1).tolist()
        example.X, example.Y = [0] * len(rows), 1
        return float(rows[np.arange(len(rows)), reasoner.abduce(example)].prod())

    return lambda queries: [best(np.array(rows)) for rows in queries]


def main(peer: str, words: str, file: str, edits: str, count: str) -> None:
    peers = {each.__name__: each for each in (rapidfuzz, symspellpy, numpy, ablkit)}
    search = peers[peer](Path(words).read_text().splitlines(), int(edits))
    queries = json.loads(Path(file).read_text())[: int(count)]
    start = process_time()
    answers = search(queries)
    print(json.dumps({"rate": len(queries) / (process_time() - start), "answers": answers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
