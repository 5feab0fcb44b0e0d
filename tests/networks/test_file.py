import dataclasses
import json

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import outplay
from outplay.games.chess import Chess
from outplay.networks import container
from outplay.networks.network import Strength
from tests.support.networks import quick
from tests.support.shared import EXAMPLES

HEX = EXAMPLES / "hex.py"


@pytest.fixture(scope="module")
def network():
    return dataclasses.replace(quick(f"{HEX}:size=4"), strength=Strength(0.75, 0.1, 100, 0.01))


@pytest.fixture
def file(network, tmp_path):
    network.save(path := tmp_path / "hex.net")
    return path


def values(game, network, **options):
    result = outplay.Minimax(depth=1, network=network, **options).search(outplay.load_game(game))
    return [each.value for each in result.candidates]


def test_a_file_gives_back_the_same_network(network, file):
    assert outplay.Network.load(file).as_bytes() == file.read_bytes()
    assert outplay.Network.load(file).as_json() == network.as_json()
    assert values(f"{HEX}:size=4", file) == values(f"{HEX}:size=4", network)


def test_it_is_safetensors_with_its_inputs_by_name(file):
    with safetensors.safe_open(file, "numpy") as opened:
        header, first = opened.metadata(), opened.get_tensor("first")
    assert (header["format"], header["version"]) == ("outplay.network", "3")
    inputs = json.loads(header["inputs"])
    assert inputs["readings"][2][0] == "board[][]"
    assert [3, 3, 0, 1] in inputs["rows"]
    assert len(first) == len(inputs["rows"]) + 1


def test_no_damage_goes_unnoticed(file):
    whole, rng = file.read_bytes(), np.random.default_rng(0)
    header = int.from_bytes(whole[:8], "little")
    damaged = [b"", b"text", whole[:7], whole[: header // 2], whole[:-1], whole + b"\0"]
    for place in [*rng.integers(header - 8, size=150), *rng.integers(header + 8, len(whole), 20)]:
        damaged.append(whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :])
    for data in damaged:
        file.write_bytes(data)
        with pytest.raises(outplay.InputError, match=r"hex\.net"):
            outplay.Network.load(file)


@pytest.mark.parametrize(
    "change",
    [
        lambda about, tensors: tensors.update(first=tensors["first"][:-1]),
        lambda about, tensors: tensors.update(second=tensors["second"].astype(np.int8)),
        lambda about, tensors: tensors.pop("third"),
        lambda about, tensors: about["game"].update(players=3),
        lambda about, tensors: about["inputs"]["rows"][0].__setitem__(0, 99),
        lambda about, tensors: about["inputs"]["rows"][0].append(2**70),
        lambda about, tensors: about["scale"].update(unit=0),
        lambda about, tensors: about["scale"].update(evaluate_gain=1),
        lambda about, tensors: about.update(activation="tanh"),
        lambda about, tensors: about.update(inputs=None),
    ],
)
def test_a_description_must_fit_its_weights(file, change):
    change(*(parts := container.read(file)))
    file.write_bytes(container.pack(*parts))
    with pytest.raises(outplay.InputError, match="is damaged"):
        outplay.Network.load(file)


def test_other_files_are_refused(file):
    later = {"format": "outplay.network", "version": "4"}
    for header, words in ((None, "is not a network"), (later, "Upgrade outplay")):
        safetensors.numpy.save_file({"w": np.zeros(2)}, file, header)
        with pytest.raises(outplay.InputError, match=words):
            outplay.Network.load(file)
    file.write_text("version https://git-lfs.github.com/spec/v1\nsize 104064\n")
    with pytest.raises(outplay.InputError, match="git lfs pull"):
        outplay.Network.load(file)
    with file.open("wb") as huge:
        huge.truncate(2**33)
    with pytest.raises(outplay.InputError, match="the limit"):
        outplay.Network.load(file)


def edited(folder, old, new):
    (path := folder / "edited.py").write_text(HEX.read_text("utf-8").replace(old, new), "utf-8")
    return f"{path}:size=4"


def test_another_game_is_refused_with_the_difference(file, tmp_path):
    for game, words in {
        "tictactoe": "it is for Hex, not for TicTacToe",
        f"{HEX}:size=5": "it is for size=4, and this game has size=5",
        edited(
            tmp_path, "self.winner", "self.champion"
        ): "reads self.winner, which this game lacks",
    }.items():
        with pytest.raises(outplay.InputError, match=words):
            values(game, file)


def test_changed_rules_get_one_notice(file, tmp_path, caplog):
    bot = outplay.Minimax(depth=1, network=file)
    bot.search(outplay.load_game(f"{HEX}:size=4"))
    assert "changed" not in caplog.text
    game = outplay.load_game(edited(tmp_path, "winner else -1", "winner else 0"))
    bot.search(game), bot.search(game)
    assert caplog.text.count("the rules of Hex have changed since") == 1


class Coached(Chess):
    def __str__(self):
        return "a board"

    def hint(self):
        return "Develop."


class Lenient(Chess):
    def repetition_key(self):
        return self.position_key()


@pytest.mark.parametrize(("cls", "notices"), [(Coached, 0), (Lenient, 1)])
def test_a_subclass_gets_a_notice_only_if_it_replaces_a_rule(cls, notices, caplog):
    outplay.AlphaBeta(depth=1).search(cls())
    assert caplog.text.count("have changed since") == notices


def test_a_network_that_lost_is_used_only_if_forced(network, caplog):
    loser, game = (
        dataclasses.replace(network, strength=Strength(0.4, 0.1, 100, 0.01)),
        f"{HEX}:size=4",
    )
    assert values(game, loser) == values(game, None) != values(game, network)
    assert "since it lost its match" in caplog.text
    assert values(game, loser, force_network=True) == values(game, network)


def test_a_game_may_name_its_own_network(network, file, caplog):
    game = edited(file.parent, "    def moves", '    outplay_network = "hex.net"\n\n    def moves')
    plain = values(f"{HEX}:size=4", None)
    assert values(game, "auto") == values(game, network) != plain
    assert "changed" not in caplog.text
    assert values(game, "none") == values(game, "auto", compile=False) == plain
    assert len(set(values(game.replace("size=4", "size=3"), "auto"))) == 1
    assert "is not used: it is for size=4" in caplog.text


def test_a_subclass_inherits_a_network_unless_it_plays_or_judges_differently(network, file):
    spec = edited(file.parent, "    def moves", '    outplay_network = "hex.net"\n\n    def moves')
    parent = type(outplay.load_game(spec))

    class Renamed(parent):
        def format_move(self, move):
            return str(move)

    class Judged(parent):
        def evaluate(self, player):
            return 0.25 - 0.5 * player

    def value(game):
        return outplay.Minimax(depth=1).search(game).value

    assert value(Renamed(4)) == value(parent(4)) != 0.25
    assert value(Judged(4)) == 0.25
