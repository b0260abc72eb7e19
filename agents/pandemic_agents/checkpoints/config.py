"""The settings of a training run. `configs/default.yaml` explains them and holds the defaults."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Final, Self

from pydantic import Field, ValidationError, model_validator

from pandemic_agents.checkpoints.curriculum import CurriculumConfig
from pandemic_agents.checkpoints.numbers import Count, Size, Width
from pandemic_agents.checkpoints.phases import MAX_POOL, ImitationConfig, PpoConfig
from pandemic_agents.distributed.workers import MAX_WORKERS
from pandemic_agents.errors import ConfigError
from pandemic_agents.settings.agent_names import is_import_path
from pandemic_agents.settings.reading import (
    SHIPPED,
    is_option,
    normalise_keys,
    parse_assignment,
    read_settings,
)
from pandemic_agents.settings.setups import MAX_GAMES, Setup
from pandemic_env.core.seats import SIDES
from pandemic_env.engine.rulebook import Rulebook, choose_game
from pandemic_env.errors import PandemicError
from pandemic_env.formats.files import check_version, read_yaml
from pandemic_env.formats.messages import explain
from pandemic_env.formats.schemas import NUMBER, Model, one_of
from pandemic_env.formats.spelling import lookup, normalise

SECTIONS: Final = ("options", "network", "imitation", "ppo", "curriculum", "league", "evaluation")
GAME_KEYS: Final = ("preset", "options", "position")
VERSION: Final = 1

# Values by their keys, or `KEY=VALUE` texts, of which a later one replaces an earlier one.
Settings = Mapping[str, Any] | Sequence[str]


class NetworkConfig(Model):
    """None stands for the parent's or the stored run's value, or else for the default."""

    architecture: Size | None
    city: Width | None
    trunk: Width | None
    action: Width | None


class LeagueConfig(Model):
    generations: Annotated[Count, Field(le=10_000)]
    pool_size: Annotated[Count, Field(ge=2, le=MAX_POOL)]
    rival_ppo: dict[str, Any]


class EvaluationConfig(Model):
    validation_games: Annotated[Size, Field(le=MAX_GAMES)]
    games: Annotated[Size, Field(le=MAX_GAMES)]
    seed: Count


class Config(Model):
    version: Annotated[int, NUMBER, Field(ge=1, le=VERSION)]
    preset: str | None
    options: dict[str, Any]
    position: dict[str, Any] | None
    side: Annotated[str, one_of(SIDES, "side")]
    opponent: str | None
    other_sides: list[Annotated[str, one_of(SIDES, "side")]]
    share_network: bool
    rllib: bool
    sb3: bool
    start_from: str | None
    seed: Count
    device: str
    bfloat16: bool
    compile: bool
    optimiser: Annotated[str, one_of(["muon", "adam"], "optimiser")]
    learners: Annotated[Size, Field(le=MAX_WORKERS)] | None
    workers: Annotated[Size, Field(le=MAX_WORKERS)] | None
    threads: Annotated[Size, Field(le=MAX_WORKERS)]
    network: NetworkConfig
    imitation: ImitationConfig
    ppo: PpoConfig
    curriculum: CurriculumConfig
    league: LeagueConfig
    evaluation: EvaluationConfig

    @model_validator(mode="after")
    def _runs_no_code(self) -> Self:
        for name in (self.opponent or "", self.imitation.teacher, *self.ppo.pool):
            if is_import_path(name):
                raise ValueError(f"a config never runs code, so it cannot name {name}")
        return self

    @model_validator(mode="after")
    def _has_games_for_its_opponents(self) -> Self:
        pool = self.league.pool_size if self.league.generations else len(self.ppo.pool)
        if pool and self.rllib:
            raise ValueError("with rllib the sides learn at once, so there is no league or pool")
        if pool > min(self.ppo.games, self.rival_ppo.games):
            raise ValueError(f"a pool of {pool} needs ppo.games to be at least that")
        return self

    @property
    def rival_ppo(self) -> PpoConfig:
        changes = normalise_keys(self.league.rival_ppo, "league.rival_ppo")
        try:
            return PpoConfig.model_validate(self.ppo.model_dump() | changes)
        except ValidationError as error:
            raise ConfigError(f"league.rival_ppo: {explain(error)}") from None

    @property
    def validation_settings(self) -> tuple[str | None, int]:
        """Those that a resumed run may change, and that make its validation games other games."""
        return self.opponent, self.evaluation.validation_games

    @property
    def setup(self) -> Setup:
        return Setup(self.preset, self.options, self.position)

    @property
    def game(self) -> str:
        return self.setup.rules.name


def load_config(source: str | Path = "default", settings: Settings = ()) -> Config:
    """Read a file, or a shipped config by name, and apply the settings to it."""
    given, origin = read_settings(source, SHIPPED, "config"), str(source)
    config = make_config(given, settings, origin)
    keys = settings if isinstance(settings, Mapping) else dict(map(parse_assignment, settings))
    if "preset" not in map(normalise, keys):
        _require_preset(normalise_keys(given, origin), origin)
    return config


def make_config(given: object, settings: Settings = (), origin: str = "config") -> Config:
    """Fill in what `given` leaves out from the default config, apply `settings` and validate."""
    data = _over_defaults(_tidy(given, origin))
    changes: dict[str, Any] = {name: {} for name in SECTIONS}
    pairs = settings.items() if isinstance(settings, Mapping) else map(parse_assignment, settings)
    for key, value in pairs:
        _assign(changes, key, value)
    _apply(data, changes)
    try:
        config = Config.model_validate(data)
    except ValidationError as error:
        raise ConfigError(f"{origin}: {explain(error)}") from error
    if (options := _with_components_read(config.options)) != config.options:
        config.setup.resolve()  # Its errors name the file.
    return config.model_copy(update={"options": options})


def _with_components_read(value: Any, key: str = "") -> Any:
    """A run must not depend on a file that may change or move. Entries of a mix can name one."""
    if isinstance(value, dict):
        return {name: _with_components_read(inner, str(name)) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_with_components_read, value))
    return read_yaml(value) if isinstance(value, str) and normalise(key) == "components" else value


def _tidy(given: object, origin: str) -> dict[str, Any]:
    data = normalise_keys(given, origin)
    check_version(data, VERSION, origin, ConfigError)
    for name in SECTIONS:
        if name in data:
            section = {} if data[name] is None else data[name]
            data[name] = normalise_keys(section, f"{origin}: {name}")
    if "game" in data:  # An option, which people also write beside `preset`.
        if "game" in data.setdefault("options", {}):
            raise ConfigError(f"{origin}: `game` is given twice")
        data["options"]["game"] = data.pop("game")
    return data


def _require_preset(given: Mapping[str, Any], origin: str) -> None:
    """Options alone look like changes to the default's game, but would replace all of it."""
    is_board = normalise(str(given.get("game"))) == "board"  # The default's, so it names no other.
    if "preset" in given or not ("options" in given or is_board):
        return
    key = "options" if "options" in given else "game"
    raise ConfigError(
        f"{origin} gives `{key}` without `preset`, which drops the default's preset and options. "
        "For the default's game, add `preset: introductory`, and `players: 2` and "
        "`reward: shaped` under `options`. For these options alone, add `preset: standard`"
    )


def _over_defaults(given: Mapping[str, Any]) -> dict[str, Any]:
    data = _tidy(read_yaml(SHIPPED / "default.yaml"), "default.yaml")
    if any(key in given for key in GAME_KEYS):
        # Whoever names a game means that game, not one with the default's two players.
        data.update(preset=None, options={})
    for key, value in given.items():
        data[key] = data[key] | value if key in SECTIONS else value
    return data


def _apply(data: dict[str, Any], changes: Mapping[str, Any]) -> None:
    """A changed option or preset also replaces that of each entry of the config's mix."""
    replaced = [*changes["options"], *changes.keys() & {"preset"}]
    rules, _ = choose_game(data["options"] | changes["options"])
    data["options"] = rules.option_reader.without(data["options"], replaced)
    for key, value in changes.items():
        data[key] = data[key] | value if key in SECTIONS else value
    if changes.keys() & {"preset", "position"} and "players" not in changes["options"]:
        _fit_players(data, rules)


def _fit_players(data: dict[str, Any], rules: Rulebook) -> None:
    """The config's number of players gives way where a new preset or position rules it out."""
    options = rules.option_reader.without(data["options"], ["players"])
    setup = Setup(data["preset"], data["options"], data["position"])
    if not _is_legal(setup) and _is_legal(replace(setup, options=options)):
        data["options"] = options


def _is_legal(setup: Setup) -> bool:
    try:
        setup.resolve()
    except PandemicError:
        return False
    return True


def _assign(data: dict[str, Any], key: str, value: Any) -> None:
    name, *rest = map(normalise, key.split(".", 1))
    if not rest and is_option(name):
        name, rest = "options", [name]
    if rest:
        section = SECTIONS[lookup(name, SECTIONS, "config section", error=ConfigError)]
        data[section][rest[0]] = value
    elif name in SECTIONS:
        data[name] |= normalise_keys(value, f"--set {key}")
    else:
        data[name] = value
