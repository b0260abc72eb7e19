"""A beam search over the moves that hold no chance, made by the engine on copies of the view."""

from typing import Final, final

from mypy_extensions import i64

from pandemic_agents.dice_heuristic.score import SLOTS, Score
from pandemic_agents.dice_heuristic.weights import Weights
from pandemic_env.core import tally
from pandemic_env.core.bits import has, set_of
from pandemic_env.core.frames import NONE, Frame
from pandemic_env.core.offers import Offers
from pandemic_env.dice.data import actions, cards, faces
from pandemic_env.dice.data.world import SPENT_ZONE
from pandemic_env.dice.rules import kinds
from pandemic_env.dice.rules.kinds import EFFECT_KIND, KINDS
from pandemic_env.dice.rules.state import ACTIONS, START, State
from pandemic_env.dice.rules.variant import Variant

_RECOVERY: Final = EFFECT_KIND + cards.RECOVER_DICE
# Events that help the dice still to be spent. The others wait until the step is about to end.
_EARLY_EFFECTS: Final = set_of(
    [cards.MOVE_PAWNS, cards.TREAT_ANYWHERE, cards.COLLECT, cards.HOSPITAL, cards.RECOVER_DICE]
)
_MOST_MOVES: Final = 9
_EFFORT: Final = 0.01  # so that no move is made for nothing
_WORST: Final = -1e18


def _is_turn_prompt(kind: i64) -> bool:
    """Whether `pass` leaves the pieces as they are."""
    return kinds.TURN <= kind <= kinds.WINDOW or kind == kinds.DICE_DRAWN


def _rolls_dice(f: Frame) -> bool:
    if f.kind == actions.REROLL_ZONE:
        return f.step == 1
    return f.kind == _RECOVERY or (f.kind >= kinds.BIOHAZARDS and f.kind != kinds.OUTBREAKS)


def _repeats_left(f: Frame) -> i64:
    """How many more times a move that may stop here could act."""
    if f.kind == kinds.FURTHER_TREATMENT:
        return f.number
    between = f.step == 1 and f.space == NONE and f.pawn == NONE
    return f.number if between and EFFECT_KIND <= f.kind < kinds.TURN else 0


@final
class Plan:
    def __init__(self, variant: Variant) -> None:
        self.state = State(variant)
        self.offers = Offers()
        self.first: i64 = NONE
        self.rank = _WORST


@final
class Search:
    """It keeps scratch space, and nothing that sways an answer."""

    def __init__(self, w: Weights, variant: Variant, width: i64) -> None:
        self.w = w
        self.variant = variant
        self.score = Score(w)
        self.beam = [Plan(variant) for _ in range(width)]
        self.next_beam = [Plan(variant) for _ in range(width)]
        self.picks = [Plan(variant)]  # one for each pick of the move being tried
        self.luck = State(variant).chance  # for the few moves that roll a die on the way
        self.acting = False  # whether the seat asked is the one with dice to spend
        self.closing = False
        self.moves: i64 = 0
        # The best plan so far: its worth, its first answer, the face to roll again, and the
        # samples that the player then holds.
        self.best = _WORST
        self.first: i64 = NONE
        self.reroll: i64 = NONE
        self.samples: i64 = 0
        self.worths: dict[int, float] = {}  # of the best plan after each first answer
        self.nodes: i64 = 0  # the plans ever judged

    def best_answer(self, s: State, offers: Offers) -> i64:
        f = s.stack[-1]
        self.acting = f.seat == s.active and s.phase == ACTIONS
        self.score.prepare(s, self.picks[0].state)
        self.worths.clear()
        self._search(s, offers, f.kind != kinds.ACTION)
        if f.kind != kinds.ACTION:
            return self.first
        if self.reroll != NONE and self._may_roll_first(s):
            return actions.REROLL + self.reroll
        if self.first == actions.PASS:
            self._search(s, offers, True)
        return self.first

    def _may_roll_first(self, s: State) -> bool:
        """It is best to plan with the new face known, unless the roll could spoil the plan."""
        if self.first == actions.PASS:
            return True
        samples = self.samples > tally.total(s.player().samples)
        spoils = self.score.threats.to_epidemic == 1 and s.turn.shields == 0
        spoils = spoils and (samples or actions.CLEAR <= self.first < actions.SAMPLE)
        halves = s.turn.showing >= tally.of(faces.SIDES)
        return not (spoils or halves or self.first >= actions.EVENT)

    def _search(self, s: State, offers: Offers, closing: bool) -> None:
        self.closing, self.moves = closing, 0
        self.best, self.first, self.reroll = _WORST, offers.at(0), NONE
        if _is_turn_prompt(s.stack[-1].kind):
            self._judge(s, actions.PASS)
        self._clear_next_beam()
        self.moves = 1
        self._try_each(s, offers, NONE, 0)
        while self.moves < _MOST_MOVES and self.next_beam[0].first != NONE:
            self.beam, self.next_beam = self.next_beam, self.beam
            self._clear_next_beam()
            self.moves += 1
            for plan in self.beam:
                if plan.first != NONE:
                    _list_offers(plan)
                    self._try_each(plan.state, plan.offers, plan.first, 0)

    def _clear_next_beam(self) -> None:
        for plan in self.next_beam:
            plan.first, plan.rank = NONE, _WORST

    def _try_each(self, s: State, offers: Offers, first: i64, depth: i64) -> None:
        if depth == len(self.picks):
            self.picks.append(Plan(self.variant))
        after, kind = self.picks[depth], s.stack[-1].kind
        # Which crosses pay matters little, so it is weighed only when it is asked.
        size = 1 if kind == kinds.PAYMENT and first != NONE else offers.size()
        for index in range(size):
            action = offers.at(index)
            if action == actions.ITSELF or (_is_turn_prompt(kind) and not self._is_due(s, action)):
                continue
            after.state.load_public(s)
            after.state.chance.load(self.luck)
            opening = action if first == NONE else first
            if _make(after.state, action):
                _list_offers(after)
                self._try_each(after.state, after.offers, opening, depth + 1)
            else:
                self._keep(after.state, opening, self._judge(after.state, opening))

    def _is_due(self, s: State, action: i64) -> bool:
        """Moves with many picks are tried only as a plan's first."""
        if action >= actions.EVENT:
            effect = s.variant.events[action - actions.EVENT].effect
            if s.phase == START or effect == cards.IGNORE_BIOHAZARDS:
                return s.phase == START and effect == cards.IGNORE_BIOHAZARDS
            return self.moves == 1 and (self.closing or has(_EARLY_EFFECTS, effect))
        if action == actions.EVACUATE or action == actions.REROLL_ZONE:
            return self.moves == 1 and self.closing
        if action == actions.HELICOPTER:
            return self.moves == 1
        return actions.WAIT < action < actions.REROLL and action != actions.CURE

    def _judge(self, s: State, first: i64) -> float:
        """Note the plan if it is the best to stop at, and rank it by what more it promises."""
        w, score, f = self.w, self.score, s.stack[-1]
        worth = score.of(s) - _EFFORT * float(self.moves)
        worth -= score.threats.drawn * float(f.number) if f.kind == kinds.INFECTION else 0.0
        promise, roll = w.promise * w.die * float(_repeats_left(f)), 0.0
        if self.acting and (s.turn.showing or f.kind == _RECOVERY):
            score.appraise_faces(s)
            roll = score.roll_worth(s)
            dice = tally.total(s.turn.showing & (tally.of(faces.SIDES) - 1))
            worth += max(0.0, roll) * w.rerolls[dice]
            worth += roll * float(min(f.number, s.turn.spent)) if f.kind == _RECOVERY else 0.0
            for slot in range(i64(SLOTS)):
                gain = max(0.0, score.gains[slot] - max(0.0, roll))
                promise += w.promise * gain * w.rerolls[tally.number(s.turn.showing, slot)]
        self.nodes += 1
        if worth > self.worths.get(first, _WORST):
            self.worths[first] = worth
        if worth > self.best:
            self.best, self.first = worth, first
            self.reroll = self._poorest_face(s) if roll > 0.0 else NONE
            self.samples = tally.total(s.player().samples)
        return worth + promise

    def poorest_reroll(self, s: State) -> i64:
        """The answer that rolls the least useful die again, or NONE. It follows a search of `s`."""
        self.score.of(s)
        self.score.appraise_faces(s)
        face = self._poorest_face(s)
        return NONE if face == NONE else actions.REROLL + face

    def _poorest_face(self, s: State) -> i64:
        poorest: i64 = NONE
        for slot in range(i64(faces.SIDES)):
            gains = self.score.gains
            if tally.number(s.turn.showing, slot) and (
                poorest == NONE or gains[slot] < gains[poorest]
            ):
                poorest = slot
        return NONE if poorest == NONE else s.player().card.sides[poorest]

    def _keep(self, s: State, first: i64, rank: float) -> None:
        """Put a plan that can go on in the beam, unless it is there in another order."""
        f = s.stack[-1]
        goes_on = f.kind == kinds.ACTION and self.acting and s.turn.showing != 0
        if s.ending or not (goes_on or _repeats_left(f)):
            return
        worst = self.next_beam[0]
        for plan in self.next_beam:
            if abs(plan.rank - rank) < 1e-9:
                return
            if plan.rank < worst.rank:
                worst = plan
        if rank > worst.rank:
            worst.state.load_public(s)
            worst.first, worst.rank = first, rank


def _list_offers(plan: Plan) -> None:
    f = plan.state.stack[-1]
    plan.offers.clear()
    KINDS[f.kind].offer(plan.state, f, plan.offers)


def _make(s: State, action: i64) -> bool:
    """Answer, and run on as far as any chance. Say whether the move needs another pick."""
    f = s.stack[-1]
    KINDS[f.kind].answer(s, f, action)
    while not s.ending:
        f = s.stack[-1]
        if _is_turn_prompt(f.kind) or _rolls_dice(f):
            if f.kind == actions.REROLL_ZONE:
                s.here().zones += tally.of(SPENT_ZONE) - tally.of(f.number)
            return False
        if KINDS[f.kind].run(s, f):
            return _repeats_left(f) == 0
    return False
