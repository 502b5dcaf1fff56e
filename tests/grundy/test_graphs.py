import networkx as nx
import pytest

from reducer.errors import InputError
from reducer.grundy import GraphGame, ImpartialGame, game_graph, graphs, load_game, write_graph


def test_the_zeros_of_a_dag_are_its_kernel():
    graph = nx.DiGraph((a, b) for a, b in nx.gnp_random_graph(40, 0.15, seed=1).edges)
    game = GraphGame(graph)
    for node in graph:
        assert (game.value(node) == 0) == all(game.value(after) for after in graph[node]) == (not game.minimax(node))
    assert max(map(game.value, graph)) > 1


def test_a_long_path_and_parallel_edges():
    assert GraphGame(nx.path_graph(5000, nx.DiGraph)).value(0) == 1
    assert GraphGame(nx.MultiDiGraph([("a", "b"), ("a", "b"), ("a", "c"), ("b", "c")])).value("a") == 2


def test_bad_graphs_and_nodes():
    with pytest.raises(InputError, match=r"cycle.*: b -> c -> b$"):
        GraphGame(nx.DiGraph(["ab", "bc", "cb"]))
    with pytest.raises(InputError, match="not directed"):
        GraphGame(nx.path_graph(3))
    with pytest.raises(InputError, match="no node 7"):
        GraphGame(nx.DiGraph([(1, 2)])).value(7)


def test_the_graph_of_a_sum():
    graph = game_graph(load_game("nim"), 1, 2)
    assert next(iter(graph)) == (1, 2)
    assert dict(graph.nodes(data="value")) == {(1, 2): 3, (1, 1): 0, (2,): 2, (1,): 1, (): 0}
    assert graph.number_of_edges() == 7


@pytest.mark.parametrize(("name", "position"), [("0.77", 9), ("cutting", (6, 5)), ("wythoff", (3, 4))])
def test_an_exported_graph_is_the_same_game_without_any_xor(name, position, tmp_path):
    graph = game_graph(load_game(name), position)
    write_graph(graph, tmp_path / "game.graphml")
    again = load_game(tmp_path / "game.graphml")
    for _, node in graph.nodes.items():
        assert again.value(again.parse(node["label"])) == node["value"]


def test_labels_stay_text_in_both_formats(tmp_path):
    label = 'say "<a>" \\'
    graph = game_graph(ImpartialGame(lambda position: [[]]), label)
    write_graph(graph, tmp_path / "game.dot")
    write_graph(graph, tmp_path / "game.graphml")
    assert r'0 [label="say \"<a>\" \\\nvalue 1", peripheries=1];' in (tmp_path / "game.dot").read_text()
    assert load_game(tmp_path / "game.graphml").value(label) == 1


def test_positions_that_print_alike_are_not_merged(tmp_path):
    graph = game_graph(ImpartialGame({1: [["1"]], "1": []}.get), 1)
    write_graph(graph, tmp_path / "game.graphml")
    assert [load_game(tmp_path / "game.graphml").value(node) for node in ("n0", "n1")] == [1, 0]


def test_graphml_has_plain_ids_and_either_names_a_node(tmp_path):
    path = tmp_path / "game.graphml"
    write_graph(game_graph(load_game("cutting"), (6, 2)), path)
    graph, game = nx.read_graphml(path), load_game(path)
    assert list(graph) == [f"n{index}" for index in range(len(graph))]
    assert [game.value(game.parse(text)) for text in ("6x2", "n0", "3x2 + 3x2")] == [2, 2, 0]
    nx.write_graphml(nx.relabel_nodes(graph, dict(graph.nodes(data="label"))), path)  # labels as ids
    assert load_game(path).value("6x2") == 2


def test_a_graph_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(graphs, "MAX_EDGES", 100)
    with pytest.raises(InputError, match="limit of 100 edges"):
        game_graph(load_game("nim"), 10**18)
