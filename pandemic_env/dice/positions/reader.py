"""Lays a position of the dice game out in a fresh state, and checks it against the rules."""

from pandemic_env.core import tally
from pandemic_env.core.bits import bit, count, has, members, set_of
from pandemic_env.core.named import named_set, names_in
from pandemic_env.dice.data import cards, faces, world
from pandemic_env.dice.data.world import COLOUR_NAMES, REGION_NAMES
from pandemic_env.dice.positions.schema import Player, Position, ThisTurn
from pandemic_env.dice.rules import display, hand, kinds, purposes, samples, set_up, turn
from pandemic_env.dice.rules.state import ACTIONS, PHASE_NAMES, START, Seat, State
from pandemic_env.errors import PositionError
from pandemic_env.formats.positions import each_once, require
from pandemic_env.formats.spelling import lookup


def lay_out(s: State, position: Position) -> None:
    """Fill a fresh state from a position, and leave it at the prompt of that position's step."""
    listed, players = len(position.players), s.variant.players
    require(listed == players, f"it lists {listed} players, but the options give {players} pawns")
    _roles(s, position)
    _track(s, position)
    for seat, player in zip(s.seats, position.players, strict=True):
        _player(s, seat, player)
    _infection_dice(s, position)
    _hot_zones(s, position)
    _events(s, position)
    _turn(s, position)


def _roles(s: State, position: Position) -> None:
    named = [player.role for player in position.players]
    for index, fixed in enumerate(s.variant.options.roles or ()):
        require(named[index] in (None, fixed), f"the roles option makes player {index} the {fixed}")
        named[index] = fixed
    each_once(filter(None, named), "role")
    unused = s.variant.role_pool & ~named_set(filter(None, named), cards.ROLE_NAMES)
    dealt = s.chance.shuffle(purposes.ROLES, members(unused)) if None in named else bytearray()
    for seat, role in zip(s.seats, named, strict=True):
        set_up.take_role(s, seat, cards.ROLE_NAMES.index(role) if role else dealt.pop())


def _track(s: State, position: Position) -> None:
    s.outbreaks = position.outbreaks
    marker = s.variant.start if position.infection_marker is None else position.infection_marker
    spaces = len(s.variant.track)
    require(marker < spaces, f"infection_marker must be below {spaces}, where the game is lost")
    s.marker = marker
    s.cured = set_of([_colour(s, name) for name in position.cured])
    require(count(s.cured) < s.variant.colours, "the players have already won")


def _colour(s: State, name: str) -> int:
    require(COLOUR_NAMES.index(name) < s.variant.colours, f"{name} needs the mutation challenge")
    return COLOUR_NAMES.index(name)


def _tally(s: State, dice: dict[str, int]) -> int:
    return sum(tally.of(_colour(s, name), number) for name, number in dice.items())


def _seats(s: State, seats: list[int], key: str) -> list[int]:
    require(all(seat < len(s.seats) for seat in seats), f"{key} names a seat that doesn't exist")
    return seats


def _own_dice(s: State, seat: Seat, names: list[str]) -> int:
    for name in names:
        on_die = faces.FACE_NAMES.index(name) in seat.card.faces
        require(on_die, f"the {cards.ROLE_NAMES[seat.role]}'s dice have no {name}")
        require(name != "biohazard", "a die that shows a biohazard is out, and isn't listed")
    return sum(hand.one_die(seat, faces.FACE_NAMES.index(name)) for name in names)


def _player(s: State, seat: Seat, player: Player) -> None:
    agent = s.variant.agents[seat.index]
    seat.region = REGION_NAMES.index(player.region)
    seat.centers = named_set(player.operations_centers, REGION_NAMES)
    seat.stored = _own_dice(s, seat, player.stored)
    require(
        not hand.faces_in(seat, seat.stored) & ~faces.STORABLE,
        f"{agent} stores a die that can't be",
    )
    seat.samples = _tally(s, player.samples)
    require(not (seat.samples and seat.can(cards.NO_SAMPLES)), f"{agent}'s role can't hold samples")
    require(not tally.kinds(seat.samples) & s.cured, f"{agent} has samples of a cured disease")
    locked = player.locked
    if locked is None and not seat.can(cards.FIELD_KIT):
        locked = {colour: [seat.index] * dice for colour, dice in player.samples.items()}
    for colour, owners in (locked or {}).items():
        fits = len(owners) <= player.samples.get(colour, 0)
        require(fits, f"{agent} has more dice locked than {colour} samples")
        for owner in _seats(s, owners, "locked"):
            samples.lock(seat, _colour(s, colour), s.seats[owner], 1)


def _infection_dice(s: State, position: Position) -> None:
    """Place the Infection dice. Unnamed ones go in the bag, or leave the game if it is given."""
    for name, dice in position.regions.items():
        s.regions[REGION_NAMES.index(name)].dice = _tally(s, dice)
    s.center, s.cdc, s.boxed = (
        _tally(s, h) for h in (position.center, position.cdc, position.boxed)
    )
    s.bag = _tally(s, position.bag or {})
    groups = [s.bag, s.center, s.cdc, s.boxed, tally.one_of_each(s.cured)]
    groups += [region.dice for region in s.regions] + [seat.samples for seat in s.seats]
    rest = 0
    for colour in range(s.variant.colours):
        left = world.DICE_PER_COLOUR - sum(tally.number(group, colour) for group in groups)
        require(left >= 0, f"it needs {-left} more {COLOUR_NAMES[colour]} dice than exist")
        rest += tally.of(colour, left)
    if position.bag is None:
        s.bag = rest
    else:
        s.boxed += rest


def _hot_zones(s: State, position: Position) -> None:
    if not s.variant.hot_zones:
        given = position.hot_zones is not None or position.track_zones is not None
        require(not given, "it has keys of the hot_zones challenge, which is off")
        return
    zones = position.hot_zones or {}
    placed = sum(map(len, zones.values()))
    require(placed <= world.HOT_ZONE_DICE, f"there are only {world.HOT_ZONE_DICE} Hot Zone dice")
    for name, shown in zones.items():
        s.regions[REGION_NAMES.index(name)].zones = tally.from_list(
            list(map(world.ZONE_NAMES.index, shown))
        )
    most = set_up.zones_for_track(s, placed)
    on_track = most if position.track_zones is None else position.track_zones
    require(on_track <= most, f"the track has room or dice for only {most} track_zones")
    s.track_zones = on_track


def _events(s: State, position: Position) -> None:
    """Place the Events. Those that the position doesn't name are out of the game."""
    names = s.variant.event_names
    reminders = [name for player in position.players for name in player.reminders]
    named = [*position.on_show, *position.event_deck, *position.event_discard, *reminders]
    for name in named:
        card = lookup(name, names, "Event", PositionError)
        allowed = s.variant.options.events is None or has(s.variant.event_pool, card)
        require(allowed, f"the events option leaves out {name}")
        lasts = has(cards.PERSISTENT, s.variant.events[card].effect)
        require(lasts or name not in reminders, f"{name} has no persistent effect")
    each_once(named, "Event")
    require(len(position.on_show) <= cards.EVENTS_ON_SHOW, "only three Events can be on show")
    s.on_show = named_set(position.on_show, names)
    s.event_deck = named_set(position.event_deck, names)
    s.event_discard = named_set(position.event_discard, names)
    for seat, player in zip(s.seats, position.players, strict=True):
        seat.reminders = named_set(player.reminders, names)
    display.refill(s)


def _turn(s: State, position: Position) -> None:
    """Start the turn's step. With neither `phase` nor `dice`, that is the one before the roll."""
    (s.active,) = _seats(s, [position.turn], "turn")
    s.turns = 1
    s.push(kinds.TURN, 0)
    default = START if position.dice is None else ACTIONS
    turn.begin_step(s, PHASE_NAMES.index(position.phase) if position.phase else default)
    require(s.phase == ACTIONS or not position.dice, "dice belong to the phase 'actions'")
    s.turn.showing = _own_dice(s, s.player(), position.dice or [])
    _this_turn(s, position.this_turn)
    s.declined = set_of(_seats(s, position.declined, "declined"))
    s.waiting = set_of(_seats(s, position.waiting, "waiting"))
    whole = sum(not has(faces.HALVES, faces.FACE_NAMES.index(name)) for name in position.dice or ())
    for seat in s.seats:
        in_use = whole + s.turn.spent if seat.index == s.active else 0
        agent = s.variant.agents[seat.index]
        require(
            in_use <= turn.dice_to_roll(seat),
            f"{agent} has only {seat.card.dice} dice, locked ones included",
        )
    for half in names_in(hand.showing(s) & faces.HALVES, faces.FACE_NAMES):
        source = "double_fly" if half == "second_flight" else "fly_and_treat"
        _own_dice(s, s.player(), [source])


def _this_turn(s: State, given: ThisTurn) -> None:
    now = s.turn
    cautious = s.player().can(cards.CAUTION) and s.phase <= ACTIONS
    now.biohazards_to_ignore = (
        int(cautious) if given.ignored_biohazards is None else given.ignored_biohazards
    )
    now.spent, now.cure_bonus, now.retries = given.spent, given.cure_bonus, given.retries
    now.hospital, now.quiet = given.hospital, given.quiet
    now.visited = named_set(given.visited, REGION_NAMES) | bit(s.player().region)
    now.contained = named_set(given.contained, REGION_NAMES)
    now.shuttled = named_set(given.shuttled, REGION_NAMES)
    now.given = set_of([_colour(s, name) for name in given.given])
    _seats(s, [seat for seat, _ in given.taken], "taken")
    now.taken = set_of([seat * world.COLOURS + _colour(s, name) for seat, name in given.taken])
