"""The value of the players' samples, whoever holds them."""

from typing import Final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.numbers import Phase, Power
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_env.search import count, has, tally
from pandemic_env.search.dice import Seat, State, cure_chance

# Samples that can be handed over at once count for a little less than those that have been.
_WITHIN_REACH: Final = 0.96


def samples_value(w: Weights, s: State, colour: i64, extra: i64) -> float:
    """The value of a colour's samples, if they go to the seat that is best placed to cure it.

    `extra` more samples are counted for the active seat.
    """
    best = 0.0
    for holder in s.seats:
        own = _samples_of(s, holder, colour, extra)
        if not (own or _is_best_suited_to_cure(holder)) or holder.has_power(Power.NO_SAMPLES):
            continue
        dice = float(own)
        for giver in s.seats:
            if giver is not holder and (held := _samples_of(s, giver, colour, extra)):
                dice += float(held) * _share_counted(w, s, giver, holder, colour)
        if dice > 0.0:
            best = max(best, _value_to_holder(w, s, holder, colour, dice, own))
    return best


def _is_best_suited_to_cure(seat: Seat) -> bool:
    return seat.has_power(Power.SCIENCE) or seat.has_power(Power.TAKE_SAMPLES)


def _samples_of(s: State, seat: Seat, colour: i64, extra: i64) -> i64:
    return tally.number(seat.samples, colour) + (extra if seat.index == s.active else 0)


def _share_counted(w: Weights, s: State, giver: Seat, holder: Seat, colour: i64) -> float:
    """How much a giver's samples count towards a holder's, by how soon they can change hands."""
    if giver.has_power(Power.FIELD_KIT):
        return 0.0
    together = giver.region == holder.region
    if not (together or giver.has_power(Power.COURIER)):
        return w.apart
    if giver.index == s.active and s.phase <= Phase.GIVE and not has(s.turn.colours_given, colour):
        return _WITHIN_REACH
    if together and holder.has_power(Power.TAKE_SAMPLES):
        return _WITHIN_REACH
    return w.together if together else w.courier


def _value_to_holder(
    w: Weights, s: State, holder: Seat, colour: i64, dice: float, own: i64
) -> float:
    """`dice` includes shares of others' samples. Only the holder's `own` can be rolled now."""
    whole, lasting_bonus = i64(dice), holder.cure_bonus - s.turn.cure_bonus
    lower = w.samples[whole] + w.odds * cure_chance(colour, whole, lasting_bonus)
    upper = w.samples[whole + 1] + w.odds * cure_chance(colour, whole + 1, lasting_bonus)
    value = lower + (dice - float(whole)) * (upper - lower)
    players = s.set_up.players
    turns_to_wait = (holder.index - s.active + players - 1) % players
    value *= 1.0 - w.wait * float(turns_to_wait)
    if holder.index != s.active or s.phase > Phase.CURE:
        return value
    cure = w.cure + w.locked * float(own)
    cure += w.last_cure if count(s.cured) + 1 == s.set_up.colours else 0.0
    return value + s.cure_chance(colour, own) * max(0.0, cure - value)
