"""What the samples are worth, wherever they lie."""

from typing import Final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.odds import cure_chance
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_env.core import tally
from pandemic_env.core.bits import count, has
from pandemic_env.dice.data import cards
from pandemic_env.dice.data.world import HAZARDOUS_SAMPLES
from pandemic_env.dice.rules.questions import cure_bonus
from pandemic_env.dice.rules.state import CURE, GIVE, Seat, State

# Samples that can be handed over at once count for a little less than those that have been.
_WITHIN_REACH: Final = 0.96


def chance_now(s: State, colour: i64, dice: i64) -> float:
    """That of the current player's cure roll this turn, with every bonus and retry."""
    bonus = cure_bonus(s, s.player()) + tally.number(s.here().zones, HAZARDOUS_SAMPLES)
    fails = 1.0 - cure_chance(colour, dice, bonus)
    always = fails
    for _each in range(s.turn.retries):
        always *= fails
    return 1.0 - always


def colour_worth(w: Weights, s: State, colour: i64, extra: i64) -> float:
    """By the best holder of a colour, were the current player to have `extra` more samples."""
    best = 0.0
    for holder in s.seats:
        own = _held(s, holder, colour, extra)
        if holder.can(cards.NO_SAMPLES) or not (own or _is_a_natural_holder(holder)):
            continue
        dice = float(own)
        for giver in s.seats:
            if giver is not holder and (held := _held(s, giver, colour, extra)):
                dice += float(held) * _reach(w, s, giver, holder, colour)
        if dice > 0.0:
            best = max(best, _holder_worth(w, s, holder, colour, dice, own))
    return best


def _is_a_natural_holder(seat: Seat) -> bool:
    return seat.can(cards.SCIENCE | cards.TAKE_SAMPLES)


def _held(s: State, seat: Seat, colour: i64, extra: i64) -> i64:
    return tally.number(seat.samples, colour) + (extra if seat.index == s.active else 0)


def _reach(w: Weights, s: State, giver: Seat, holder: Seat, colour: i64) -> float:
    """How much a giver's samples count towards a holder's."""
    if giver.can(cards.FIELD_KIT):
        return 0.0
    together = giver.region == holder.region
    if not (together or giver.can(cards.COURIER)):
        return w.apart
    if giver.index == s.active and s.phase <= GIVE and not has(s.turn.given, colour):
        return _WITHIN_REACH
    if together and holder.can(cards.TAKE_SAMPLES):
        return _WITHIN_REACH
    return w.together if together else w.courier


def _holder_worth(w: Weights, s: State, holder: Seat, colour: i64, dice: float, own: i64) -> float:
    whole, bonus = i64(dice), cure_bonus(s, holder) - s.turn.cure_bonus
    lower = w.samples[whole] + w.odds * cure_chance(colour, whole, bonus)
    upper = w.samples[whole + 1] + w.odds * cure_chance(colour, whole + 1, bonus)
    worth = lower + (dice - float(whole)) * (upper - lower)
    wait = (holder.index - s.active + s.variant.players - 1) % s.variant.players
    worth *= 1.0 - w.wait * float(wait)
    if holder.index != s.active or s.phase > CURE:
        return worth
    prize = w.cure + w.locked * float(own)
    prize += w.last_cure if count(s.cured) + 1 == s.variant.colours else 0.0
    return worth + chance_now(s, colour, own) * max(0.0, prize - worth)
