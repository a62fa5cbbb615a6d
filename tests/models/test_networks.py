"""Search and export, on untrained networks of every kind."""

from itertools import product

import numpy as np
import pytest
import torch

from symint.learning.training.export import export_graphs
from symint.models.networks import NETWORKS, Shape, TorchBackend
from symint.models.runtime import OnnxBackend
from symint.models.search import WellFormed, beam_search, greedy_search, sample_search
from symint.models.vocabulary import END_INDEX, START_INDEX, pad

VOCABULARY = 6


@pytest.fixture(scope="module", params=list(product(NETWORKS, (1, 3))), ids=str)
def network(request):
    name, slots = request.param
    torch.manual_seed(1)
    network = NETWORKS[name](Shape(VOCABULARY, slots, width=16, layers=2, heads=2, dropout=0.1)).eval()
    for weight in network.parameters():  # as they start, they hardly depend on the source
        torch.nn.init.normal_(weight, std=0.5)
    return network


@pytest.fixture
def sources(network):
    random = np.random.default_rng(0)
    return [random.integers(3, VOCABULARY, (length, network.shape.slots)) for length in (1, 9, 4, 23, 6, 2, 11)]


def test_beam_of_one_is_greedy(network, sources):
    backend = TorchBackend(network)
    assert beam_search(backend, pad(sources), 8, 1) == [[row] for row in greedy_search(backend, pad(sources), 8)]


def test_a_batch_decodes_as_its_rows_do_alone(network, sources):
    backend = TorchBackend(network)
    assert beam_search(backend, pad(sources), 6, 3) == [beam_search(backend, pad([row]), 6, 3)[0] for row in sources]


def test_cached_steps_equal_one_pass_in_torch_and_in_onnx(network, sources):
    source = pad(sources)
    units = np.random.default_rng(1).integers(0, VOCABULARY, (len(sources), 5, network.shape.slots))
    with torch.no_grad():
        expected = network(torch.from_numpy(source), torch.from_numpy(units)).log_softmax(-1).numpy()
    for backend, tolerance in ((TorchBackend(network), 1e-4), (OnnxBackend(export_graphs(network)), 3e-2)):
        state = backend.start(source)
        for position in range(5):
            scores, state = backend.step(units[:, position : position + 1], state)
            np.testing.assert_allclose(scores, expected[:, position], atol=tolerance)


def test_a_wide_beam_finds_the_likeliest_sequences(network, sources):
    slots = network.shape.slots
    units = list(product(range(VOCABULARY), repeat=slots))
    going = torch.tensor([[(START_INDEX,) * slots, unit] for unit in units])
    with torch.no_grad():
        scores = network(torch.from_numpy(pad([sources[1]] * len(units))), going).log_softmax(-1).numpy()
    ranked = []
    for row, first in enumerate(units):
        opening = scores[row, 0, range(slots), first].sum()
        if first[0] == END_INDEX:
            ranked.append((opening, []))
            continue
        for second in units:
            decoding = [list(first)] + [list(second)] * (second[0] != END_INDEX)
            ranked.append((opening + scores[row, 1, range(slots), second].sum(), decoding))
    ranked.sort(key=lambda entry: -entry[0])
    (found,) = beam_search(TorchBackend(network), pad([sources[1]]), 2, len(units))
    assert found[:4] == [decoding for _, decoding in ranked[:4]]


def test_samples_come_as_often_as_the_network_says(network, sources):
    if network.shape.slots > 1:
        pytest.skip("only string models are sampled")
    count, tokens = 200_000, range(VOCABULARY)
    tallies = sample_search(TorchBackend(network), pad(sources[:3]), 2, count, np.random.default_rng(0))
    going = torch.tensor([[[START_INDEX], [token]] for token in tokens])
    for source, tally in zip(sources, tallies, strict=False):
        with torch.no_grad():
            chances = network(torch.from_numpy(pad([source] * VOCABULARY)), going).softmax(-1)[:, :, 0].numpy()
        assert sum(times for _, times in tally) == count
        for decoding, times in tally:
            first, second = [*(token for (token,) in decoding), END_INDEX, END_INDEX][:2]
            expected = chances[first, 0, first] * (1 if first == END_INDEX else chances[first, 1, second])
            assert times / count == pytest.approx(expected, abs=0.005)


def test_a_local_encoder_is_blind_ahead_and_beyond_its_reach():
    torch.manual_seed(0)
    network = NETWORKS["transformer"](Shape(VOCABULARY, 1, 16, layers=2, heads=2, dropout=0.0, reach=2, local=True))
    source = torch.full((2, 12, 1), 3)
    source[1, 3] = 4
    (_, keys, *_), _ = network.encode(source)
    assert ((keys[0] - keys[1]).abs().amax((0, 2)) > 1e-6).tolist() == [False] * 3 + [True] * 5 + [False] * 4


class Babbler:
    """Would write operators for ever, or else stop at once."""

    def __init__(self, scores):
        self.scores = np.array(scores, dtype=np.float32)

    def start(self, source):
        return [np.zeros(len(source))]

    def step(self, units, state):
        scores = np.tile(self.scores, (len(units), 1, 1))
        scores[state[0] >= 2, :, 3] = -9
        return scores, [state[0] + 1]


def test_a_constrained_search_ends_when_its_tree_is_whole_and_no_sooner():
    arities, source = [0, 0, 0, 2, 0], np.zeros((1, 1, 1), dtype=np.int64)
    backend = WellFormed(Babbler([0, 0, 0, -1, -2]), arities)
    assert greedy_search(backend, source, 9) == [[[3], [3], [4], [4], [4]]]
    for decoding in beam_search(backend, source, 9, 3)[0]:
        assert sum(arities[token] - 1 for (token,) in decoding) == -1
