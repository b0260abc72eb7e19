"""The part of the players' score that says how close they are to each cure.

A hand-over is one Share Knowledge action, in which a giver passes a card to a taker. A meeting
brings the two pawns to a city where they can do that.
"""

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from pandemic_agents.heuristic.numbers import (
    ALL_CITIES,
    MAX_SEATS,
    SAMPLES_TO_CURE,
    Bonus,
    Event,
    Role,
)
from pandemic_agents.heuristic.routes import Routes
from pandemic_agents.heuristic.turns import cards_drawn_by, turns_to_act, turns_until
from pandemic_agents.heuristic.weights import Weights
from pandemic_env.search import bit, count, lowest, members, tally
from pandemic_env.search.board import STANDARD_COLOURS, Disease, Seat, State, cities_of, colour_of

_NEVER: Final = 8  # more cards than any cure takes
_ROW: Final = _NEVER + 2  # exceeds any count of cards, so that two numbers pack into one index
_IMPOSSIBLE_COST: Final = 200.0  # the cost of a cure for which too few cards are left
_SPLICED_CARDS: Final = 2


def _hidden_cards(seat: Seat) -> i64:
    return seat.hand_size - count(seat.cards) - count(seat.events)


def _samples_held(seat: Seat, colour: i64) -> i64:
    return tally.number(seat.bonus_cards, Bonus.ISOLATED_SAMPLE + colour) if seat.bonus_cards else 0


def _cards_by_colour(seat: Seat) -> i64:
    """A tally of the seat's City cards and Samples. A wild Bonus card counts as blue."""
    held = tally.of(0, tally.number(seat.bonus_cards, Bonus.RELATED_GENETIC_STRUCTURE))
    for colour in range(i64(STANDARD_COLOURS)):
        held += tally.of(
            colour, count(seat.cards & cities_of(colour)) + _samples_held(seat, colour)
        )
    return held


def _cards_for_lab(s: State, colour: i64) -> i64:
    """The cards that have yet to characterize and test a cure. Any hand may play them."""
    if s.lab is None:
        return 0
    for line in s.lab.lines:
        if line.colour == colour:
            return 2 - count(line.cards)
    return 2


def _has_substitute(s: State, seat: Seat, colour: i64) -> bool:
    """Whether a Bonus card, a role or an Event makes up for the card that the seat lacks.

    Such a substitute could serve any one cure, so no cure's value counts it until it is spent.
    """
    may_have = seat.bonus_cards or seat.role == Role.VIROLOGIST or _breakthrough(s)
    return bool(may_have) and seat.curable >> colour & 1 == 1


def _breakthrough(s: State) -> i64:
    return s.events_in_force >> Event.SEQUENCING_BREAKTHROUGH & 1


@final
class CureProgress:
    """The progress towards one cure. Its value is cached until a hand's count of cards changes."""

    def __init__(self, weights: Weights, colour: i64, players: i64) -> None:
        self.w = weights
        self.colour = colour
        self.players = players
        self.cities = cities_of(colour)
        self.unseen: i64 = 0  # how many cards of the colour are in the deck or in hidden hands
        self.unable: i64 = 0  # the seats that will not act again, and rivals
        self.rivals: i64 = 0
        self.for_lab: i64 = 0  # how many the lab still needs, to characterize and test the cure
        self.in_hands: i64 = 0
        # For each seat and number, the chance that it draws fewer cards of the colour than that.
        self.shortfall = vec[float]([0.0] * (MAX_SEATS * _ROW))
        self.hands = vec[i64]([0] * MAX_SEATS)  # for each seat, cards held * _ROW + cards needed
        self.missing = vec[i64]([0] * MAX_SEATS)  # how many cards each seat lacks
        self.fewest_missing: i64 = 0
        self.spare: i64 = 0  # the cards that can be lost before the cure becomes impossible
        self.value = 0.0
        # The gain of a hand-over, by giver and taker.
        self.gains = vec[float]([0.0] * (MAX_SEATS * MAX_SEATS))
        self.useful_hand_overs: i64 = 0  # the set of indices into `gains` that are worth a meeting

    def set_draw_odds(self, index: i64, share: float) -> None:
        """Fill a seat's row of `shortfall`, if each unseen card reaches it with chance `share`."""
        self.hands[index] = -1
        below = 0.0
        exactly = 1.0
        for _each in range(self.unseen):
            exactly *= 1.0 - share
        for cards in range(i64(_ROW)):
            self.shortfall[index * _ROW + cards] = below
            below += exactly
            exactly *= float(max(0, self.unseen - cards)) / float(cards + 1) * share / (1.0 - share)

    def update(self, s: State) -> None:
        for_lab = _cards_for_lab(s, self.colour)
        changed = for_lab != self.for_lab
        self.for_lab = for_lab
        samples = s.diseases[self.colour].samples
        in_hands: i64 = 0
        breakthrough = _breakthrough(s)
        least_needed: i64 = _ROW
        for index in range(self.players):
            seat = s.seats[index]
            held = count(seat.cards & self.cities) + _samples_held(seat, self.colour)
            with_samples = samples >= SAMPLES_TO_CURE and seat.role == Role.FIELD_OPERATIVE
            needed = seat.cards_to_cure(self.colour, with_samples) + breakthrough
            changed = changed or self.hands[index] != held * _ROW + needed
            self.hands[index] = held * _ROW + needed
            in_hands += held
            least_needed = min(least_needed, needed)
        if changed:
            self.in_hands = in_hands
            self._count_missing()
            self.spare = self.unseen + self.in_hands - least_needed - for_lab
            self._update_value(self.spare)

    def _count_missing(self) -> None:
        for index in range(self.players):
            held, needed = self.hands[index] // _ROW, self.hands[index] % _ROW
            missing = max(0, needed - min(held, self.in_hands - self.for_lab))
            self.missing[index] = _NEVER if self.unable >> index & 1 else missing

    def _update_value(self, spare: i64) -> None:
        progress = self._progress()
        self.fewest_missing = self._fewest_missing()
        self.useful_hand_overs = 0
        for taker in range(self.players):
            if 0 < self.missing[taker] == self.fewest_missing < _NEVER:
                self._find_hand_overs(taker, progress)
        if spare < 0:
            self.value = progress - _IMPOSSIBLE_COST
        elif self.fewest_missing:
            self.value = progress - self.w.scarcity * self.w.by_spare[spare]
        else:
            self.value = progress

    def _fewest_missing(self) -> i64:
        fewest_missing: i64 = _ROW
        for index in range(self.players):
            fewest_missing = min(fewest_missing, self.missing[index])
        return fewest_missing

    def _progress(self) -> float:
        """The value of the best hand, minus the hand-overs still expected after future draws."""
        fewest_missing = self._fewest_missing()
        hand_overs = 0.0
        for given in range(fewest_missing):
            all_short = 1.0
            for index in range(self.players):
                all_short *= self.shortfall[index * _ROW + self.missing[index] - given]
            hand_overs += all_short
        return self.w.full_set * self.w.by_missing[fewest_missing] - self.w.hand_over * hand_overs

    def _find_hand_overs(self, taker: i64, progress: float) -> None:
        """Record what each possible hand-over to this taker would gain."""
        missing = self.missing
        if self.in_hands - self.hands[taker] // _ROW <= self.for_lab:
            return
        for giver in range(self.players):
            if giver != taker and self.hands[giver] >= _ROW and not self.rivals >> giver & 1:
                missing[giver] += 1
                missing[taker] -= 1
                self.gains[giver * MAX_SEATS + taker] = self._progress() - progress
                self.useful_hand_overs |= bit(giver * MAX_SEATS + taker)
                missing[giver] -= 1
                missing[taker] += 1


@final
class ResearchScore:
    """Scores the four standard cures."""

    def __init__(self, weights: Weights, routes: Routes, players: i64) -> None:
        self.w = weights
        self.routes = routes
        self.cures = [CureProgress(weights, colour, players) for colour in range(STANDARD_COLOURS)]
        self.potential = 0.0  # the best cure or hand-over that the active pawn can reach this turn

    def prepare(self, s: State, rivals: i64) -> None:
        unseen = ALL_CITIES & ~s.face_up_cards
        face_down = s.player_cards_left
        unable = rivals
        for index in range(s.set_up.players):
            unseen &= ~s.seats[index].cards
            unable |= 0 if turns_to_act(s, index) else bit(index)
            face_down += _hidden_cards(s.seats[index])
        for cure in self.cures:
            cure.unable, cure.rivals = unable, rivals
            cure.unseen = min(face_down, count(unseen & cure.cities))
        for index in range(s.set_up.players):
            turns = max(0, turns_to_act(s, index) - 1)
            draws = self.w.horizon * float(cards_drawn_by(s, s.seats[index]) * turns)
            share = (draws + float(_hidden_cards(s.seats[index]))) / float(max(1, face_down))
            for cure in self.cures:
                cure.set_draw_odds(index, min(0.95, share))

    def value(self, s: State) -> float:
        self.potential = 0.0
        total = 0.0
        for cure in self.cures:
            disease = s.diseases[cure.colour]
            if disease.is_cured:
                total += self.w.full_set + self.w.at_station + self.w.cure + 5 * self.w.card
                continue
            cure.update(s)
            total += cure.value + self.meeting_value(s, cure)
            if disease.samples:
                total += self._samples(s, disease)
            if cure.fewest_missing <= 1 and s.diseases[cure.colour].is_researched:
                total += self.station_value(s, cure)
        for seat in s.seats:
            if seat.role == Role.GENE_SPLICER:
                total += self._splicing(s, seat)
        return total

    def _splicing(self, s: State, seat: Seat) -> float:
        """The value of the Gene Splicer's best mixed hand, which is higher near a station."""
        held = _cards_by_colour(seat)
        best = 0.0
        for colour in range(i64(STANDARD_COLOURS)):
            if not s.diseases[colour].is_cured and s.diseases[colour].is_researched:
                own = 0 if s.set_up.lab else min(_SPLICED_CARDS, tally.number(held, colour))
                cards = own + count(tally.kinds(held) & ~bit(colour))
                missing = max(0, seat.cards_to_cure(colour) - cards)
                stations = self.routes.stations & s.set_up.region(colour)
                steps = self.routes.to_nearest(seat.city, stations)
                best = max(best, self.w.by_missing[missing] * (1.0 + self.w.to_station[steps]))
                if missing == 0 and seat.index == s.active and steps < s.actions_left:
                    self.potential = max(self.potential, self.w.cure + self.w.full_set)
        return self.w.splicing * best

    def _samples(self, s: State, disease: Disease) -> float:
        """The value of the Field Operative's samples, which grows with her cards of that colour."""
        cards: i64 = 0
        for seat in s.seats:
            if seat.role == Role.FIELD_OPERATIVE:
                cards = min(count(seat.cards & cities_of(disease.colour)), SAMPLES_TO_CURE)
        return self.w.sample * float(min(disease.samples, SAMPLES_TO_CURE) * (1 + cards))

    def station_value(self, s: State, cure: CureProgress) -> float:
        """The value of being near a station with all the cards for a cure, or all but one."""
        best = 0.0
        ready = cure.fewest_missing == 0
        for index in range(cure.players):
            if cure.missing[index] == cure.fewest_missing:
                seat = s.seats[index]
                full = cure.fewest_missing == 0 or _has_substitute(s, seat, cure.colour)
                ready = ready or full
                steps = 0 if seat.role == Role.CDC else self.routes.to_station[seat.city]
                if seat.role in (Role.OPERATIONS_EXPERT, Role.FIRST_RESPONDER):
                    steps = min(steps, 1)
                best = max(best, self.w.to_station[steps])
                if full and index == s.active and steps < s.actions_left:
                    self.potential = max(self.potential, self.w.cure + self.w.at_station)
        return best * (self.w.at_station if ready else self.w.nearly_at_station)

    def meeting_value(self, s: State, cure: CureProgress) -> float:
        """The gain of the most promising hand-over, discounted by how far the pawns must go."""
        best = 0.0
        rest = cure.useful_hand_overs
        while rest:
            pair = lowest(rest)
            rest &= rest - 1
            giver, taker = s.seats[pair // MAX_SEATS], s.seats[pair % MAX_SEATS]
            best = max(best, self._meeting(s, giver, taker, cure.cities, cure.gains[pair]))
        return best * self.w.meeting

    def _meeting(self, s: State, giver: Seat, taker: Seat, cities: i64, gain: float) -> float:
        """The discounted gain of one hand-over. It is highest if both pawns are already there."""
        if s.set_up.solo:
            return gain * self._exchange(s, _hand_over_spaces(s, giver, taker, cities))
        giver_first = turns_until(s, giver) < turns_until(s, taker)
        first, last = (giver, taker) if giver_first else (taker, giver)
        places = _hand_over_spaces(s, giver, taker, cities)
        best = 0.0
        while places:
            city = lowest(places)
            places &= places - 1
            early = self.routes.steps(first.city, city)
            late = self.routes.steps(last.city, city)
            ease = self.w.to_meeting[early] * self.w.to_meeting[late]
            best = max(best, ease * self.w.late_meeting if late else ease)
            if early == 0 and last.index == s.active and late < s.actions_left:
                self.potential = max(self.potential, gain)
        return gain * best

    def _exchange(self, s: State, places: i64) -> float:
        """How close the solo player is to one of these cities, where the CDC can swap a card."""
        best = 0.0
        while places:
            steps = self.routes.steps(s.seats[0].city, lowest(places))
            places &= places - 1
            best = max(best, self.w.to_meeting[steps] * (self.w.late_meeting if steps else 1.0))
        return best

    def destinations(self, s: State) -> i64:
        """Where a card should be handed over, or a cure discovered."""
        places: i64 = 0
        for cure in self.cures:
            if not s.diseases[cure.colour].is_cured:
                cure.update(s)
                stations = self.routes.stations
                places |= self._meeting_places(s, cure) if cure.fewest_missing else stations
        return places

    def _meeting_places(self, s: State, cure: CureProgress) -> i64:
        """The cities for a hand-over that one of the two pawns is near. The other may fly there."""
        places: i64 = 0
        for pair in members(cure.useful_hand_overs):
            giver, taker = s.seats[pair // MAX_SEATS], s.seats[pair % MAX_SEATS]
            for city in members(_hand_over_spaces(s, giver, taker, cure.cities)):
                steps = min(
                    self.routes.steps(giver.city, city), self.routes.steps(taker.city, city)
                )
                places |= bit(city) if steps <= 3 else 0
        return places


def _regions(cards: i64) -> i64:
    """All the cities of these cards' colours."""
    cities: i64 = 0
    for colour in range(i64(STANDARD_COLOURS)):
        cities |= cities_of(colour) if cards & cities_of(colour) else 0
    return cities


def _hand_over_spaces(s: State, giver: Seat, taker: Seat, cities: i64) -> i64:
    """The set of spaces in which the giver can hand a card of these cities to the taker."""
    if s.set_up.solo:
        return s.stations & (cities if taker.role == Role.CDC else _regions(taker.cards & ~cities))
    if giver.role == Role.LOCAL_LIAISON and cities >> taker.city & 1:
        return bit(taker.city) | cities & bit(giver.city)
    if giver.role == Role.RESEARCHER or taker.role == Role.EPIDEMIOLOGIST:
        return bit(giver.city) | bit(taker.city)
    colour = colour_of(lowest(cities))
    if _samples_held(giver, colour):
        return s.set_up.region(colour)
    # Any card of its colour can be shared in a Hinterland.
    return giver.cards & cities | s.set_up.region(colour) & ~cities
