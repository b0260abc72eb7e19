"""What architecture 2 sees of hand-overs, of another seat's pawn and of the lab, at their picks."""

import pytest
import torch

from pandemic_agents.networks.architectures import built_in_network, default_network
from pandemic_agents.networks.second.features import FeatureExtractor
from pandemic_agents.networks.second.hands import read_hands
from pandemic_agents.networks.second.lab import read_lab
from pandemic_agents.networks.second.parts import Parts
from pandemic_agents.networks.second.pawns import PawnReader
from pandemic_agents.networks.second.trades import read_trades
from pandemic_env import Game, layout
from support.games import game_at, player

pytestmark = pytest.mark.usefixtures("one_thread")

(SPACES,) = layout().axes["stations"]
THREE_BLUE = ["essen", "milan", "madrid"]
# From three cards of a cure's five to four, on the scale of the features.
FOURTH_CARD = 4 * ((4 / 5) ** 2 - (3 / 5) ** 2)
# The first Sequence card has four blue spots.
BLUE_LINE = {"sequence": "sequence_1", "colour": "blue", "characterized": "paris"}
# The fifth has a blue spot, three yellow ones and two gray ones.
MIXED_LINE = {"sequence": "sequence_5"}
# Where the features stand among the planes of hand-overs, a seat's features, and a dish's.
WANTED, MEETING, WITHIN_REACH = 8, 9, 11
WANTS_PICKED_CARD = 5
COMPLETES, COMPLETES_DOUBLED, SPOTS_GAINED = 7, 8, 10
CENTRIFUGE, SEPARATOR = 2, 3


def arrays(game):
    seen = game.observe(game.agent)
    return torch.tensor(seen["observation"])[None], torch.tensor(seen["action_mask"])[None]


def read(game):
    parts = Parts(arrays(game)[0], torch.float32)
    pawns = PawnReader()(parts, parts["stations"])
    return parts, pawns, read_hands(parts, pawns.ours)


def trades_in(game):
    return read_trades(*read(game), FeatureExtractor().space_colours)


def lab_in(game):
    parts, _, hands = read(game)
    return read_lab(parts, hands)


def marked(plane):
    return {SPACES[space]: float(plane[space, 0]) for space in plane[:, 0].nonzero()[:, 0]}


def test_a_hand_over_between_two_other_seats_shows_less_the_further_they_have_to_go():
    giver = player("dispatcher", "london", ["paris"])
    game = game_at(player("medic"), giver, player("operations_expert", "paris", THREE_BLUE))
    wanted, meeting = trades_in(game).planes[WANTED : MEETING + 1]
    assert marked(wanted) == {"paris": pytest.approx(FOURTH_CARD)}
    assert marked(meeting) == {"paris": pytest.approx(0.8 * FOURTH_CARD, abs=0.01)}


def test_a_collector_who_waits_in_a_hinterland_still_needs_the_giver_to_come():
    seats = player("medic", "hinterland_blue", THREE_BLUE), player("dispatcher", "lima", ["paris"])
    planes = trades_in(game_at(*seats, challenges=["hinterlands"])).planes
    assert 0 < marked(planes[MEETING])["hinterland_blue"] < 0.8 * FOURTH_CARD


def test_the_cdc_has_no_hand_over_within_reach():
    position = {"players": [player("medic", hand=THREE_BLUE)], "cdc": {"hand": ["paris"]}}
    planes = trades_in(Game.from_position(position | {"turn": 1}, mode="solo")).planes
    assert planes[WANTED].any()
    assert not planes[WITHIN_REACH].any()


def test_no_card_is_wanted_of_a_cured_colour():
    seats = player("medic", hand=["paris"]), player("dispatcher", hand=THREE_BLUE)
    game = game_at(*seats, diseases={"blue": "cured"}, cubes={"paris": {"blue": 1}})
    assert marked(trades_in(game).planes[WANTED]) == {}


def test_once_a_card_is_picked_only_the_seat_that_collects_its_colour_wants_it():
    game = game_at(
        player("medic", hand=["paris", "lima", "sample_delivery"]),
        player("dispatcher", hand=["bogota", "lagos", "miami"]),
        player("operations_expert", hand=THREE_BLUE),
        expansions=["state_of_emergency"],
    )
    game.play("event sample_delivery player_0 paris", partial=True)
    assert trades_in(game).seats[WANTS_PICKED_CARD, :, 0].tolist() == pytest.approx(
        [0, 0, FOURTH_CARD]
    )


def test_a_picked_pawn_sees_the_board_as_it_would_in_its_own_turn():
    seats = player("dispatcher", "lima", ["paris"]), player("medic", "london", THREE_BLUE)
    picked, own = game_at(*seats), game_at(*seats, turn=1)
    picked.play("dispatch player_1", partial=True)
    for first, second in zip(trades_in(picked).planes, trades_in(own).planes, strict=True):
        assert marked(first) == marked(second)
    assert marked(read(picked)[1].moving) == {"london": 1}
    assert read(picked)[1].mover_moves[SPACES.index("paris"), 0] == 1


def test_a_seat_that_is_asked_for_a_card_still_sees_the_board_from_its_own_pawn():
    game = game_at(player("medic"), player("scientist", hand=["atlanta"]), hands="private")
    game.play("take atlanta player_1")
    assert game.view(game.agent).prompt == "request"
    assert read(game)[1].mover[:, 0].tolist() == [1, 0]


@pytest.mark.parametrize(("cards", "turns"), [(0, [1, 0, 0]), (3, [1, 1, 0]), (8, [2, 2, 1])])
def test_a_seats_turns_left_follow_from_the_player_deck(cards, turns):
    parts, _, _ = read(game_at(player("medic"), player("scientist"), player("dispatcher")))
    parts["player_cards"].fill_(cards)
    assert PawnReader()(parts, parts["stations"]).turns.sum(dim=0)[:, 0].tolist() == turns


def in_the_lab(dishes, lines=(BLUE_LINE,), **keys):
    lab = {"lines": list(lines), "dishes": dishes}
    return game_at(player("medic"), player("dispatcher"), challenges=["lab"], lab=lab, **keys)


def test_each_dish_shows_the_spots_that_the_picked_cubes_would_come_to_fill():
    game = in_the_lab({"sample_1": {"blue": 3, "red": 4}, "centrifuge": {"red": 1}})
    game.play("process sample_1", partial=True)
    centrifuge, separator = lab_in(game).dishes[SPOTS_GAINED, [CENTRIFUGE, SEPARATOR], 0]
    assert (centrifuge, separator) == (3, 1)


@pytest.mark.parametrize(("cubes", "as_is", "grown"), [(1, 0, 0), (2, 0, 1), (4, 1, 1)])
def test_a_dish_shows_whether_it_fills_a_line_as_it_is_or_once_doubled(cubes, as_is, grown):
    dishes = lab_in(in_the_lab({"centrifuge": {"blue": cubes}})).dishes
    assert dishes[[COMPLETES, COMPLETES_DOUBLED], CENTRIFUGE, 0].tolist() == [as_is, grown]


def test_the_centrifuge_keeps_one_colour_even_if_two_are_needed_alike():
    game = in_the_lab({"sample_1": {"blue": 1, "yellow": 1}}, [BLUE_LINE | MIXED_LINE])
    game.play("process sample_1", partial=True)
    assert lab_in(game).dishes[SPOTS_GAINED, [CENTRIFUGE, SEPARATOR], 0].tolist() == [1, 2]


def test_a_dish_does_not_complete_a_line_whose_gray_spots_it_would_leave_open():
    game = in_the_lab({"centrifuge": {"blue": 1, "yellow": 3}}, [MIXED_LINE])
    assert lab_in(game).dishes[COMPLETES, CENTRIFUGE, 0] == 0


@pytest.mark.parametrize(("stock", "cities"), [(3, {"london": 1}), (4, {})])
def test_a_city_is_marked_while_the_lab_is_short_of_its_colour(stock, cities):
    cubes = {"london": {"blue": 2}, "lima": {"yellow": 1}}
    game = in_the_lab({"sample_1": {"blue": stock}}, cubes=cubes)
    assert marked(lab_in(game).samples) == cities


@torch.no_grad()
def test_two_sample_dishes_with_the_same_cubes_get_the_same_score():
    torch.manual_seed(0)
    network = built_in_network("board", default_network("board", 2))
    first = layout().blocks["number"].start
    scores = []
    for second in ({"blue": 2}, {"red": 1}):
        game = in_the_lab({"sample_1": {"blue": 2}, "sample_2": second})
        game.play("process", partial=True)
        scores.append(network(*arrays(game))[0][0, first : first + 2])
    assert abs(scores[0].diff()) < 1e-7 < abs(scores[1].diff())
