"""Which cards the players of a side want from each other, and how near they are to getting them."""

from typing import Final, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from pandemic_agents.networks.second.hands import Hands
from pandemic_agents.networks.second.parts import Parts
from pandemic_agents.networks.second.pawns import FAR, Pawns
from pandemic_env.search.board import CITIES, PURPLE, SPACES, STANDARD_COLOURS

# Each action that two pawns need in order to meet leaves 0.8 of a hand-over's gain.
LOG2_OF_DISCOUNT: Final = -0.32


class Trades(NamedTuple):
    planes: list[Tensor]  # each [space, game]
    seats: Tensor  # [feature, seat, game]
    colours: Tensor  # [feature, colour, game]
    whole: Tensor  # [feature, game]


class _Offers(NamedTuple):
    """Each is [seat, space, game], about the card that can change hands in a space."""

    cards: Tensor  # Whether the seat holds it.
    want: Tensor  # What the side would gain if the seat got it.
    takes: Tensor  # The same, if a partner holds it.
    meeting: Tensor  # The same, discounted for the way that both have to go.


def read_trades(parts: Parts, pawns: Pawns, hands: Hands, space_colours: Tensor) -> Trades:
    purple = functional.pad(
        parts["cubes"][PURPLE, :CITIES].clamp(max=1), (0, 0, 0, SPACES - CITIES)
    )

    def by_card(by_colour: Tensor) -> Tensor:
        return by_colour.index_select(1, space_colours).addcmul_(purple, by_colour[:, PURPLE, None])

    offers = _offers(parts, pawns, by_card(4 * hands.want))
    cards, want, takes, meeting = offers
    standing, others = parts["pawns"], pawns.others[:, None]
    worth = parts["hands"] * by_card(3 * hands.card_worth)
    own_worth, own_want = pawns.of_mover(worth), pawns.of_mover(want)

    # What the mover can give to each other seat, and take from it.
    give, take = pawns.of_mover(cards) * want * others, cards * own_want * others
    trade = give + take
    # The Researcher hands over any card, and the Epidemiologist takes any, wherever two meet.
    researcher, epidemiologist = parts.role("researcher"), parts.role("epidemiologist")
    gives_any = torch.maximum(pawns.of_mover(researcher), epidemiologist)[:, None]
    takes_any = torch.maximum(pawns.of_mover(epidemiologist), researcher)[:, None]
    anywhere = (give * gives_any + take * takes_any).amax(dim=1, keepdim=True)
    on_meeting = torch.maximum(trade, anywhere)
    on_joining = on_meeting * standing
    to_mover = (pawns.moves * pawns.moving).sum(dim=1, keepdim=True)
    together = (1 - to_mover).relu_() * pawns.of_mover(standing).sum(dim=0)  # Not for the CDC.
    can_cure = (1 - hands.missing[:, :PURPLE].amin(dim=1)).relu_()

    wanted, best_meeting = takes.amax(dim=0), meeting.amax(dim=0)
    planes = [
        # The worth of the mover's cards and of the others', and which cards partners hold.
        *(own_worth, worth.sum(dim=0) - own_worth, (parts["hands"] * others).sum(dim=0)),
        # The mover's hand-overs in each space: at all, with the partner near, and with him there.
        *(give.amax(dim=0), take.amax(dim=0)),
        (trade * (1 - pawns.moves / 5).relu_()).amax(dim=0),
        on_joining.amax(dim=0),
        2 * parts["stations"] * pawns.of_mover(can_cure),
        *(wanted, best_meeting),  # Hand-overs between any two seats.
        own_want,
        (trade * together).amax(dim=0),  # The mover's with a partner who is in the same space.
    ]
    best_give, best_take = give.amax(dim=1), take.amax(dim=1)
    by_city = [
        # The seat as taker and as giver, the same discounted, and any hand-over where it stands.
        *(takes, cards * _best_of_others(takes), meeting, cards * _best_of_others(meeting)),
        standing * wanted,
        *(want * parts["picked_cards"], want * parts["player_discard"]),
        # Its hand-over with the mover, if it joined the mover, or if the mover joined it.
        *(on_meeting * pawns.moving, on_joining),
    ]
    seats = torch.stack(
        [
            *(each.amax(dim=1) for each in by_city),
            *(best_give, best_take),
            *_wherever_they_meet(parts, pawns, offers, researcher, epidemiologist),
            (by_card(2 * hands.progress) * parts["picked_cards"]).amax(dim=1),
            2 * can_cure * (parts["stations"] * pawns.moving).sum(dim=0),  # If it joined the mover.
            to_mover[:, 0].clamp(max=6) / 3,
            hands.progress.sum(dim=1),
            (parts["hand_colours"] * parts["cured"][:PURPLE]).sum(dim=1) / 2,  # Cards to spare.
        ]
    )
    any_pair = torch.stack([wanted, best_meeting])
    by_colour = torch.unflatten(any_pair[:, :CITIES], 1, (STANDARD_COLOURS, -1))
    for_purple = (any_pair * purple).amax(dim=1, keepdim=True)
    colours = torch.cat([by_colour.amax(dim=2), for_purple], dim=1)
    within_reach = torch.stack([best_give, best_take]) * together[:, 0]
    whole = torch.cat([seats * parts["present"], within_reach]).amax(dim=1)
    return Trades(planes, seats, colours, whole)


def _offers(parts: Parts, pawns: Pawns, want: Tensor) -> _Offers:
    cards = parts["hands"]
    if parts.hinterlands is not None:  # Any card of its colour can be shared in a Hinterland.
        by_colour = parts["hand_colours"].clamp(max=1) * parts.hinterlands
        cards = torch.cat([cards[:, :CITIES], by_colour], dim=1)
    cards = cards * pawns.ours[:, None]
    takes = want * (cards.sum(dim=0) - cards).clamp_(max=1)
    giver_moves = -_best_of_others(-pawns.moves - FAR * (1 - cards))
    return _Offers(cards, want, takes, takes * _discount(pawns.moves + giver_moves))


def _wherever_they_meet(
    parts: Parts, pawns: Pawns, offers: _Offers, researcher: Tensor, epidemiologist: Tensor
) -> list[Tensor]:
    """Each seat's best hand-over with the Researcher or the Epidemiologist, and that discounted."""
    gains, discounted = [], []
    for role, own, theirs in (
        (researcher, offers.takes, offers.cards),
        (epidemiologist, offers.cards, offers.takes),
    ):
        gain = (own * (theirs * role[:, None]).sum(dim=0)).amax(dim=1) * (1 - role)
        pawn = (parts["pawns"] * role[:, None]).sum(dim=0)
        gains.append(gain)
        discounted.append(gain * _discount((pawns.moves * pawn).sum(dim=1)))
    return [torch.maximum(*gains), torch.maximum(*discounted)]


def _best_of_others(by_seat: Tensor) -> Tensor:
    """[seat, space, game]: the largest value among the other seats.

    A city's card has one holder, who is not its taker. So only in a Hinterland is a seat left out.
    """
    in_cities = by_seat[:, :CITIES].amax(dim=0).expand(len(by_seat), -1, -1)
    rest = by_seat[:, CITIES:]
    others = [rest.roll(shift, dims=0) for shift in range(1, len(by_seat))]
    return torch.cat([in_cities, torch.stack(others).amax(dim=0)], dim=1)


def _discount(actions: Tensor) -> Tensor:
    return (LOG2_OF_DISCOUNT * actions).exp2_()
