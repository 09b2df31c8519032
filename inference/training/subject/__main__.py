"""`python -m inference.training.subject`: writes the graphs, for the weights that `gazeling models subject` fetched."""

import argparse
import json
from pathlib import Path

from inference.subject.network import GRAPHS, SIDE, graph_name
from inference.subject.weights import check_weights, read_weights
from inference.training.subject.decoder import decoder
from inference.training.subject.encoder import encoder
from inference.training.subject.graph import SamGraph
from inference.training.subject.memory import memorise, recall


def export(folder: Path, side: int = SIDE) -> None:
    """Each part in floats for a graphics card and in 8 bits for a processor, and the weights that it names."""
    check_weights()
    shapes = {name: array.shape for name, array in read_weights().items()}
    folder.mkdir(parents=True, exist_ok=True)
    named = {}
    for part in (encoder, decoder, memorise, recall):
        for integers in (False, True):
            graph = SamGraph(shapes, integers)
            (folder / graph_name(part.__name__, integers)).write_bytes(graph.serialised(part(graph, side)))
            named[part.__name__] = graph.weights
    (folder / "weights.json").write_text(json.dumps(named, indent=0) + "\n", encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=GRAPHS, metavar="FOLDER")
    export(parser.parse_args().out)
