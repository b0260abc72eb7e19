"""The dice game's explanations that depend on the components in use or on the state."""

from typing import cast

from pandemic_env.core.bits import members
from pandemic_env.core.frames import NONE
from pandemic_env.core.named import names_in
from pandemic_env.dice.data import actions, world
from pandemic_env.dice.data.cards import EFFECTS, POWERS, ROLE_NAMES
from pandemic_env.dice.data.faces import FACE_NAMES, MEANINGS
from pandemic_env.dice.data.world import COLOUR_NAMES, PRINTED_NAMES, REGION_NAMES, REGIONS
from pandemic_env.dice.positions.writer import counts, face_names, zone_names
from pandemic_env.dice.rules.kinds import KIND_NAMES
from pandemic_env.dice.rules.questions import segment
from pandemic_env.dice.rules.state import ACTIONS, State
from pandemic_env.dice.text import effect_of
from pandemic_env.engine.guide import Guide, MoveHelp
from pandemic_env.engine.view import View

_EXTRAS_ONLY = ("window", "turn_start", "before_infection", "dice_drawn", "epidemic", "failed_cure")
_OWN_VERBS = {"give_samples": actions.GIVE, "find_cure": actions.CURE}


def _state(view: View) -> State:
    return cast(State, view.known)


def _neighbours(region: int) -> str:
    return " and ".join(names_in(world.neighbours(region), REGION_NAMES))


def _place(s: State, region: int) -> str:
    here = [f"{number} {colour}" for colour, number in counts(s.regions[region].dice).items()]
    here += zone_names(s.regions[region].zones)
    here += [s.variant.agents[seat.index] for seat in s.seats if seat.region == region]
    return (
        f"has {', '.join(here) or 'nothing'}; next to {_neighbours(region)}; "
        f"breaks out into {REGION_NAMES[world.clockwise(region)]}"
    )


def _role(s: State, role: int) -> str:
    card = s.variant.roles[role]
    powers = [list(POWERS.values())[power] for power in members(card.powers)]
    faces = ", ".join(FACE_NAMES[face] for face in card.sides)
    return ". ".join([f"{card.dice} dice of {faces}", *powers])


def _next_epidemic(s: State) -> str:
    track = s.variant.track
    spaces = track.count(segment(s), s.marker)
    what = "end of the track" if s.marker + spaces == len(track) else "next epidemic"
    return f"The {what} is {spaces} biohazard{'s' * (spaces != 1)} away"


class DiceGuide(Guide):
    def events(self, view: View) -> dict[str, MoveHelp]:
        variant, senses = _state(view).variant, {}
        for name, event in zip(variant.event_names, variant.events, strict=True):
            picks = self.wording["picks"].get(list(EFFECTS)[event.effect], "")
            meaning = f"costs {event.cost}. {effect_of(event)}"
            senses[name] = MoveHelp.of(f"event {name}", f"[paying COLOUR] {picks}", meaning)
        return senses

    def move_under_way(self, view: View) -> MoveHelp | None:
        """An Event's picks are asked for under the name of its effect."""
        s = _state(view)
        if view.prompt not in EFFECTS:
            return super().move_under_way(view)
        bought = next(frame for frame in reversed(s.stack) if KIND_NAMES[frame.kind] == "event")
        return self.events(view)[s.variant.event_names[bought.number]]

    def things(self, view: View) -> dict[str, str]:
        roles = {name: _role(_state(view), role) for role, name in enumerate(ROLE_NAMES)}
        faces = {name: f"a die's face. {meaning}" for name, meaning in MEANINGS.items()}
        faces |= {name: "a die's face. Spend it as either" for name in faces if "_or_" in name}
        return roles | faces | dict(self.wording["things"])

    def places(self, view: View) -> dict[str, str]:
        return {
            names[region]: _place(_state(view), region)
            for names in (REGION_NAMES, PRINTED_NAMES)
            for region in range(REGIONS)
        }

    def atlas(self, view: View) -> list[str]:
        ring = ", ".join(f"{REGION_NAMES[at]} ({PRINTED_NAMES[at]})" for at in range(REGIONS))
        return [f"The ring, in the direction of outbreaks: {ring}"] + [
            f"A {COLOUR_NAMES[colour]} die's faces: "
            + ", ".join(world.RESULT_NAMES[result] for result in world.INFECTION_DICE[colour])
            for colour in range(_state(view).variant.colours)
        ]

    def colours(self) -> dict[str, str]:
        return {colour: colour for colour in COLOUR_NAMES}

    def notes(self, view: View) -> list[str]:
        s = _state(view)
        if s.ending or not s.turns:
            return []
        region = s.seats[view.seat].region
        return [_next_epidemic(s), f"You are in {REGION_NAMES[region]}: {_place(s, region)}"]

    def in_play(self, view: View) -> list[str]:
        s = _state(view)
        names = [ROLE_NAMES[seat.role] for seat in s.seats if seat.role != NONE]
        if s.seats[view.seat].role != NONE:
            faces = [FACE_NAMES[face] for face in s.seats[view.seat].card.sides]
            names += [face for face in faces if face not in self.wording["moves"]]
        for seat in s.seats:
            names += names_in(seat.reminders, s.variant.event_names)
        zones = [zone for region in s.regions for zone in zone_names(region.zones)]
        return names + [zone for zone in zones if zone in world.ZONE_NAMES]

    def blanks(self, view: View) -> dict[str, object]:
        s, f = _state(view), view.known.stack[-1]
        return {
            "active": s.variant.agents[s.active],
            "dice": ", ".join(face_names(s.player(), s.turn.showing)) or "nothing",
            "space": REGION_NAMES[f.space] if 0 <= f.space < REGIONS else "",
            "number": f.number,
        }

    def is_optional(self, view: View) -> bool:
        if view.prompt in _OWN_VERBS:
            return _OWN_VERBS[view.prompt] not in view.legal_actions()
        return view.prompt in _EXTRAS_ONLY

    def is_key_window(self, view: View) -> bool:
        return _state(view).phase != ACTIONS


GUIDE = DiceGuide("dice")
