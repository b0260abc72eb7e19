"""The JSON file of a checkpoint, called its record, and those of a league and of several seeds."""

import re
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any, Final, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from pandemic_agents.checkpoints.config import Config, make_config
from pandemic_agents.checkpoints.phases import PhaseConfig
from pandemic_agents.checkpoints.version_1 import ADDED
from pandemic_agents.errors import RunError
from pandemic_env.engine.layout import layout
from pandemic_env.engine.rulebook import GAMES
from pandemic_env.errors import FileFormatError
from pandemic_env.formats.files import check_version, read_json
from pandemic_env.formats.messages import explain

FORMAT: Final = "pandemic-env checkpoint"
VERSION: Final = 2
RECORD_FILE: Final = "checkpoint.json"
# Holds the next record until its tensors have been written.
DRAFT_FILE: Final = ".checkpoint.next.json"
LEAGUE_FORMAT: Final = "pandemic-env league"
LEAGUE_FILE: Final = "league.json"
SEEDS_FORMAT: Final = "pandemic-env seeds"
SEEDS_FILE: Final = "seeds.json"
MAX_SEEDS: Final = 1000

PhaseName = Literal["imitation", "ppo"]
Games = Annotated[int, Field(ge=1)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]*$")]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Spent(_Stored):
    """The samples and the seconds that a phase of training has used."""

    samples: int = 0
    seconds: float = 0.0

    def fraction_of(self, budget: PhaseConfig) -> float:
        """The fraction of the budget that is used: that of samples or of time, if it is larger."""
        if budget.samples == 0:
            return 1.0
        by_clock = self.seconds / (60 * budget.minutes) if budget.minutes else 0.0
        return min(max(self.samples / budget.samples, by_clock), 1.0)


class Outcome(_Stored):
    """A network's results in some validation games."""

    games: Games
    wins: int
    mean_return: float
    mean_cures: float

    def score(self, side: str) -> tuple[float, ...]:
        """A key that orders networks by win rate, then by mean return, and then by cures."""
        cures = -self.mean_cures if side == "bioterrorist" else self.mean_cures
        return self.wins / self.games, self.mean_return, cures


class Validation(Outcome):
    """A point on the learning curve.

    For a network that plays several sides, `sides` has its results as each of them, and the other
    fields cover all of those games.
    """

    phase: PhaseName
    samples: int
    seconds: float
    cpu_seconds: float | None = None
    sides: dict[str, Outcome] = Field(default_factory=dict)

    def score(self, side: str) -> tuple[float, ...]:
        """As for any outcome. For several sides, it is the mean of their scores."""
        own = super().score(side)
        if not self.sides:
            return own
        # The sides play equally many games, so only the cures need to be taken side by side.
        return *own[:2], fmean(outcome.score(name)[2] for name, outcome in self.sides.items())


class _Configured(_Stored):
    format: str
    version: int = VERSION
    config: Config

    @field_validator("config", mode="before")
    @classmethod
    def _with_later_defaults(cls, config: Any) -> Config:
        return config if isinstance(config, Config) else make_config(config)


class Record(_Configured):
    """Everything that a checkpoint holds besides its tensors.

    `digest` is the SHA-256 of the tensors file, and `parent` is the digest of the run whose weights
    this one started from.

    The points of `curve` before `comparable_from` were measured on different validation games, so
    they cannot be compared with later ones. The point at that index measures the best network up to
    then, or the run's initial weights.

    `cpu_seconds` is what all the run's processes on this machine have used in training and in
    validation. It is None for a run that was begun in version 1, which did not count it.
    """

    format: str = FORMAT
    game: str
    layout: int
    digest: Digest = ""
    parent: Digest = ""
    imitation: Spent = Field(default_factory=Spent)
    ppo: Spent = Field(default_factory=Spent)
    curve: list[Validation] = Field(default_factory=list)
    comparable_from: int = 0
    cpu_seconds: float | None = 0.0

    @classmethod
    def new(cls, config: Config) -> "Record":
        version = layout(config.game).version
        return cls(game=config.game, layout=version, config=config)

    @property
    def tensors_file(self) -> str:
        return _tensors_file(self.digest)

    @property
    def samples(self) -> int:
        return self.imitation.samples + self.ppo.samples

    @property
    def seconds(self) -> float:
        return self.imitation.seconds + self.ppo.seconds

    @property
    def best(self) -> Validation | None:
        """The validation of the best network so far. Of equal ones, the earliest counts."""
        points = self.curve[self.comparable_from :]
        return max(points, key=lambda point: point.score(self.config.side), default=None)


class Strength(_Stored):
    """How one side's generation played against the league's fixed opponent."""

    generation: int
    side: str
    games: Games
    wins: int


class LeagueRecord(_Configured):
    """A league's config, and the results of each generation."""

    format: str = LEAGUE_FORMAT
    strengths: list[Strength] = Field(default_factory=list)


class SeedsRecord(_Configured):
    """The config that the runs of several seeds share. Its own seed is the first of them.

    `seeds` is their number, and `finished` lists those that are trained and evaluated as it says.
    """

    format: str = SEEDS_FORMAT
    seeds: Annotated[int, Field(ge=1, le=MAX_SEEDS)]
    finished: list[int] = Field(default_factory=list)


Stored = TypeVar("Stored", bound=_Configured)


def read_record(folder: Path) -> Record:
    if (folder / LEAGUE_FILE).is_file():
        raise RunError(f"{folder} is a league: name one of its runs, generation-N/SIDE")
    if (folder / SEEDS_FILE).is_file() and not (folder / RECORD_FILE).exists():
        raise RunError(f"{folder} holds the runs of several seeds: name one of them, seed-K")
    path = folder / RECORD_FILE
    data = _read(path, "run", FORMAT)
    _check_layout(folder, data.get("game"), data.get("layout"))
    record = _validated(Record, data, path)
    if record.game != record.config.game:
        raise RunError(f"{path} is damaged: its config is not for the {record.game} game")
    return record


def read_league(folder: Path) -> LeagueRecord:
    path = folder / LEAGUE_FILE
    return _validated(LeagueRecord, _read(path, "league", LEAGUE_FORMAT), path)


def read_seeds(folder: Path) -> SeedsRecord:
    path = folder / SEEDS_FILE
    return _validated(SeedsRecord, _read(path, "seeds", SEEDS_FORMAT), path)


def stored_config(folder: Path) -> Config:
    """The config that is saved in the folder of a run or of a league."""
    return (read_league if (folder / LEAGUE_FILE).is_file() else read_record)(folder).config


def tensors_named_by(record_file: Path) -> list[Path]:
    """The tensors file that a record names, in a list that is empty if the record is not valid."""
    try:
        data = read_json(record_file)
    except FileFormatError:
        return []
    digest = data.get("digest") if isinstance(data, dict) and data.get("format") == FORMAT else None
    if not isinstance(digest, str) or not re.fullmatch("[0-9a-f]{64}", digest):
        return []
    return [record_file.with_name(_tensors_file(digest))]


def _tensors_file(digest: str) -> str:
    return f"tensors-{digest[:16]}.safetensors"


def _read(path: Path, kind: str, form: str) -> dict[str, Any]:
    if not path.is_file():
        raise RunError(f"{path.parent} is not a {kind} folder: it has no {path.name}")
    data = read_json(path)
    if not isinstance(data, dict) or data.get("format") != form:
        raise RunError(f"{path} is not a {path.stem} file of pandemic-env")
    check_version(data, VERSION, path, RunError)
    return _from_version_1(data) if data.get("version", 1) == 1 else data


def _from_version_1(data: dict[str, Any]) -> dict[str, Any]:
    """Give its config the values that keep its meaning, whatever today's defaults are."""
    if not isinstance(stored := data.get("config"), dict):
        return data
    config = ADDED | stored
    for key, added in ADDED.items():
        if isinstance(added, dict) and isinstance(config[key], dict):
            config[key] = added | config[key]
    migrated = data | {"version": VERSION, "config": config}
    if data["format"] == FORMAT:
        migrated["cpu_seconds"] = None
        if "architecture" in migrated and isinstance(config["network"], dict):
            config["network"]["architecture"] = migrated.pop("architecture")
    return migrated


def _validated(model: type[Stored], data: dict[str, Any], path: Path) -> Stored:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise RunError(f"{path} is damaged: {explain(error)}") from error


def _check_layout(folder: Path, game: object, version: object) -> None:
    if game not in GAMES:
        raise RunError(f"{folder} was trained on the game {game!r:.60}, which this release lacks")
    if version != (current := layout(str(game)).version):
        raise RunError(
            f"{folder} was trained on layout version {version} of the {game} game's observations "
            f"and actions, and this release has version {current}"
        )
