"""Where the pawns are, how far they have to go, and when they act."""

from typing import Final, NamedTuple

import torch
from torch import Tensor, nn

from pandemic_agents.networks.second.board_map import Spread
from pandemic_agents.networks.second.parts import Parts

# A sum of 2 ** (-STEEP * distance) over a dozen stations still tells the least distance.
STEEP: Final = 7
FAR: Final = 10
TURNS_COUNTED: Final = 3


class Pawns(NamedTuple):
    """Distances are in actions, by road and shuttle.

    The mover is the seat that the move under way has picked, as an Airlift does, or else the
    viewer. The network sees the board from the mover, so that what it learns of moving its own pawn
    serves for moving another's. The CDC and the Bio-Terrorist have no pawn among the seats', so for
    them `own` and `moving` are the pawn that they move.
    """

    ours: Tensor  # [seat, game]: the seats of the viewer's side
    mover: Tensor  # [seat, game]
    others: Tensor  # [seat, game]: `ours` without the mover
    own: Tensor  # [space, game]: the viewer's pawn
    moving: Tensor  # [space, game]: the mover's pawn
    moves: Tensor  # [seat, space, game]
    mover_moves: Tensor  # [space, game]
    to_base: Tensor  # [space, game]: links to the nearest
    wait: Tensor  # [seat, game]: turns until the seat acts
    turns: Tensor  # [count, seat, game]: whether it has a first, second and third turn left

    def of_mover(self, by_seat: Tensor) -> Tensor:
        """The mover's row of a tensor whose axes are [seat, ..., game]."""
        mover = self.mover.view(len(by_seat), *[1] * (by_seat.ndim - 2), -1)
        return (by_seat * mover).sum(dim=0)


class PawnReader(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.distances = Spread(lambda distances: distances)
        self.nearness = Spread(lambda distances: torch.exp2(-STEEP * distances))

    def forward(self, parts: Parts, bases: Tensor) -> Pawns:
        pawns = parts["pawns"]
        # The Bio-Terrorist has no seat in the observation, and the CDC moves the player's pawn.
        own = or_else(pawns[0], pawns[1])
        own = torch.lerp(own, parts["bioterrorist_city"], parts["is_bioterrorist"])
        # At these prompts, the picked seat is the one that asks.
        picked = parts["picked_seat"] * (1 - parts.is_prompt("request", "consent"))
        moving = or_else((pawns * picked[:, None]).sum(dim=0), own)
        mover = torch.cat([1 - picked[1:].sum(dim=0, keepdim=True), picked[1:]])
        ours = (parts["present"] - parts["rivals"]) * (1 - parts["is_bioterrorist"])

        nearness = self.nearness(bases, parts.hinterlands).clamp_(min=2.0 ** (-STEEP * FAR))
        to_base = nearness.log2_().div_(-STEEP).add_(0.25).round_()
        sources = torch.cat([moving[None], pawns])
        by_shuttle = (sources * to_base).sum(dim=1, keepdim=True).add_(1) + to_base
        moves = torch.minimum(self.distances(sources, parts.hinterlands), by_shuttle)
        moves += FAR * (1 - sources.sum(dim=1, keepdim=True))  # For a seat with no pawn.
        others = ours * (1 - mover)
        return Pawns(ours, mover, others, own, moving, moves[1:], moves[0], to_base, *_turns(parts))


def _turns(parts: Parts) -> tuple[Tensor, Tensor]:
    """Counted from the start of a turn, as if each seat in order drew two cards.

    So it is only a rough guide after the draw, and in the solo and team games.
    """
    active, seats = parts["active"], parts["present"].sum(dim=0)
    rows = torch.arange(parts.seats, device=active.device).to(active.dtype)[:, None]
    after = rows - (rows * active).sum(dim=0)
    wait = after + seats * (after < 0)
    spare = (parts["player_cards"][0] / 2).floor_() - wait + 1
    return wait, torch.stack([(spare - n * seats).clamp_(0, 1) for n in range(TURNS_COUNTED)])


def or_else(plane: Tensor, other: Tensor) -> Tensor:
    """`plane`, which marks one space, or `other` in the games where it marks none."""
    return torch.addcmul(plane, other, 1 - plane.amax(dim=0))
