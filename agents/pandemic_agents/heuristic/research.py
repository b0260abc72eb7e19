"""How near the team is to each cure."""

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
from pandemic_env.search.board import (
    STANDARD_COLOURS,
    Disease,
    Seat,
    State,
    cities_of,
    colour_of,
)

_NEVER: Final = 8  # more cards than any cure takes
_ROW: Final = _NEVER + 2
_HOPELESS: Final = 200.0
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


def _has_stand_in(s: State, seat: Seat, colour: i64) -> bool:
    """Whether something else makes up the seat's set.

    That can serve any one cure, so it is left out of each one's worth until it is spent.
    """
    may_have = seat.bonus_cards or seat.role == Role.VIROLOGIST or _breakthrough(s)
    return bool(may_have) and seat.curable >> colour & 1 == 1


def _breakthrough(s: State) -> i64:
    return s.events_in_force >> Event.SEQUENCING_BREAKTHROUGH & 1


@final
class Project:
    """The search for one cure. Its worth is kept until the number of cards in a hand changes."""

    def __init__(self, weights: Weights, colour: i64, players: i64) -> None:
        self.w = weights
        self.colour = colour
        self.players = players
        self.cities = cities_of(colour)
        self.unseen: i64 = 0
        self.retired: i64 = 0  # the seats that will not act again, and rivals
        self.rivals: i64 = 0
        self.for_lab: i64 = 0
        self.in_hands: i64 = 0
        # For each seat and number, the chance that it draws fewer cards of the colour than that.
        self.shortfall = vec[float]([0.0] * (MAX_SEATS * _ROW))
        self.hands = vec[i64]([0] * MAX_SEATS)
        self.missing = vec[i64]([0] * MAX_SEATS)
        self.fewest: i64 = 0
        self.spare: i64 = 0  # the cards that can be lost before the cure becomes impossible
        self.worth = 0.0
        self.gains = vec[float]([0.0] * (MAX_SEATS * MAX_SEATS))  # by giver and taker
        self.deals: i64 = 0  # the places in `gains` that are worth a meeting

    def expect(self, index: i64, share: float) -> None:
        """Each unseen card reaches this seat with the chance `share`."""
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
            self._appraise(self.spare)

    def _count_missing(self) -> None:
        for index in range(self.players):
            held, needed = self.hands[index] // _ROW, self.hands[index] % _ROW
            missing = max(0, needed - min(held, self.in_hands - self.for_lab))
            self.missing[index] = _NEVER if self.retired >> index & 1 else missing

    def _appraise(self, spare: i64) -> None:
        progress = self._progress()
        self.fewest = self._fewest()
        self.deals = 0
        for taker in range(self.players):
            if 0 < self.missing[taker] == self.fewest < _NEVER:
                self._find_deals(taker, progress)
        if spare < 0:
            self.worth = progress - _HOPELESS
        elif self.fewest:
            self.worth = progress - self.w.scarcity * self.w.by_spare[spare]
        else:
            self.worth = progress

    def _fewest(self) -> i64:
        fewest: i64 = _ROW
        for index in range(self.players):
            fewest = min(fewest, self.missing[index])
        return fewest

    def _progress(self) -> float:
        """The best hand, less the hand-overs that the draws to come are expected to leave."""
        fewest = self._fewest()
        hand_overs = 0.0
        for given in range(fewest):
            all_short = 1.0
            for index in range(self.players):
                all_short *= self.shortfall[index * _ROW + self.missing[index] - given]
            hand_overs += all_short
        return self.w.full_set * self.w.by_missing[fewest] - self.w.hand_over * hand_overs

    def _find_deals(self, taker: i64, progress: float) -> None:
        missing = self.missing
        if self.in_hands - self.hands[taker] // _ROW <= self.for_lab:
            return
        for giver in range(self.players):
            if giver != taker and self.hands[giver] >= _ROW and not self.rivals >> giver & 1:
                missing[giver] += 1
                missing[taker] -= 1
                self.gains[giver * MAX_SEATS + taker] = self._progress() - progress
                self.deals |= bit(giver * MAX_SEATS + taker)
                missing[giver] -= 1
                missing[taker] += 1


@final
class Research:
    def __init__(self, weights: Weights, routes: Routes, players: i64) -> None:
        self.w = weights
        self.routes = routes
        self.projects = [Project(weights, colour, players) for colour in range(STANDARD_COLOURS)]
        self.promise = 0.0  # the best cure or hand-over that the active pawn can reach this turn

    def prepare(self, s: State, rivals: i64) -> None:
        unseen = ALL_CITIES & ~s.face_up_cards
        face_down = s.player_cards_left
        retired = rivals
        for index in range(s.set_up.players):
            unseen &= ~s.seats[index].cards
            retired |= 0 if turns_to_act(s, index) else bit(index)
            face_down += _hidden_cards(s.seats[index])
        for project in self.projects:
            project.retired, project.rivals = retired, rivals
            project.unseen = min(face_down, count(unseen & project.cities))
        for index in range(s.set_up.players):
            turns = max(0, turns_to_act(s, index) - 1)
            draws = self.w.horizon * float(cards_drawn_by(s, s.seats[index]) * turns)
            share = (draws + float(_hidden_cards(s.seats[index]))) / float(max(1, face_down))
            for project in self.projects:
                project.expect(index, min(0.95, share))

    def value(self, s: State) -> float:
        self.promise = 0.0
        total = 0.0
        for project in self.projects:
            disease = s.diseases[project.colour]
            if disease.is_cured:
                total += self.w.full_set + self.w.at_station + self.w.cure + 5 * self.w.card
                continue
            project.update(s)
            total += project.worth + self.best_meeting(s, project)
            if disease.samples:
                total += self._samples(s, disease)
            if project.fewest <= 1 and s.diseases[project.colour].is_researched:
                total += self.approach(s, project)
        for seat in s.seats:
            if seat.role == Role.GENE_SPLICER:
                total += self._splicing(s, seat)
        return total

    def _splicing(self, s: State, seat: Seat) -> float:
        """The Gene Splicer's best mixed hand, and her way to a station of its colour."""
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
                    self.promise = max(self.promise, self.w.cure + self.w.full_set)
        return self.w.splicing * best

    def _samples(self, s: State, disease: Disease) -> float:
        """They count for more beside the cards that they would make a cure with."""
        cards: i64 = 0
        for seat in s.seats:
            if seat.role == Role.FIELD_OPERATIVE:
                cards = min(count(seat.cards & cities_of(disease.colour)), SAMPLES_TO_CURE)
        return self.w.sample * float(min(disease.samples, SAMPLES_TO_CURE) * (1 + cards))

    def approach(self, s: State, project: Project) -> float:
        """A hand that is full, or nearly, should be close to a station."""
        best = 0.0
        ready = project.fewest == 0
        for index in range(project.players):
            if project.missing[index] == project.fewest:
                seat = s.seats[index]
                full = project.fewest == 0 or _has_stand_in(s, seat, project.colour)
                ready = ready or full
                steps = 0 if seat.role == Role.CDC else self.routes.to_station[seat.city]
                if seat.role in (Role.OPERATIONS_EXPERT, Role.FIRST_RESPONDER):
                    steps = min(steps, 1)
                best = max(best, self.w.to_station[steps])
                if full and index == s.active and steps < s.actions_left:
                    self.promise = max(self.promise, self.w.cure + self.w.at_station)
        return best * (self.w.at_station if ready else self.w.nearly_at_station)

    def best_meeting(self, s: State, project: Project) -> float:
        best = 0.0
        rest = project.deals
        while rest:
            deal = lowest(rest)
            rest &= rest - 1
            giver, taker = s.seats[deal // MAX_SEATS], s.seats[deal % MAX_SEATS]
            best = max(best, self._meeting(s, giver, taker, project.cities, project.gains[deal]))
        return best * self.w.meeting

    def _meeting(self, s: State, giver: Seat, taker: Seat, cities: i64, gain: float) -> float:
        """It goes best if the pawn that moves last is already waiting in the card's city."""
        if s.set_up.solo:
            return gain * self._exchange(s, _venues(s, giver, taker, cities))
        giver_first = turns_until(s, giver) < turns_until(s, taker)
        first, last = (giver, taker) if giver_first else (taker, giver)
        places = _venues(s, giver, taker, cities)
        best = 0.0
        while places:
            city = lowest(places)
            places &= places - 1
            early = self.routes.steps(first.city, city)
            late = self.routes.steps(last.city, city)
            ease = self.w.to_meeting[early] * self.w.to_meeting[late]
            best = max(best, ease * self.w.late_meeting if late else ease)
            if early == 0 and last.index == s.active and late < s.actions_left:
                self.promise = max(self.promise, gain)
        return gain * best

    def _exchange(self, s: State, places: i64) -> float:
        """The CDC can swap a card as soon as the player ends a turn in one of these."""
        best = 0.0
        while places:
            steps = self.routes.steps(s.seats[0].city, lowest(places))
            places &= places - 1
            best = max(best, self.w.to_meeting[steps] * (self.w.late_meeting if steps else 1.0))
        return best

    def destinations(self, s: State) -> i64:
        """Where a card should be handed over, or a cure discovered."""
        places: i64 = 0
        for project in self.projects:
            if not s.diseases[project.colour].is_cured:
                project.update(s)
                stations = self.routes.stations
                places |= self._meeting_places(s, project) if project.fewest else stations
        return places

    def _meeting_places(self, s: State, project: Project) -> i64:
        """Those where one of the pair is at hand, since a flight brings only the other."""
        places: i64 = 0
        for deal in members(project.deals):
            giver, taker = s.seats[deal // MAX_SEATS], s.seats[deal % MAX_SEATS]
            for city in members(_venues(s, giver, taker, project.cities)):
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


def _venues(s: State, giver: Seat, taker: Seat, cities: i64) -> i64:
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
