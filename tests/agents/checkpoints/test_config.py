import pytest

from pandemic_agents.checkpoints.config import load_config
from pandemic_agents.errors import ConfigError
from pandemic_agents.settings.reading import SHIPPED, shipped_names
from pandemic_agents.settings.setups import Setup

CLEAN = "preset: heroic\noptions:\n  players: 3\nppo:\n  learning_rate: 0.0001\n  samples: 1000\n"


@pytest.fixture
def config_from(tmp_path):
    def read(content):
        path = tmp_path / "config.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_config(path)

    return read


@pytest.mark.parametrize("name", shipped_names(SHIPPED))
def test_a_shipped_config_is_found_by_name(name):
    config = load_config(name)
    assert config.side in config.setup.resolve().sides


def test_the_default_is_the_two_player_introductory_game():
    config = load_config()
    options = config.setup.resolve().options
    assert (options.players, options.epidemics, config.evaluation.games) == (2, 4, 1000)


@pytest.mark.parametrize(
    "variant",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("0.0001", "1e-4"),
        CLEAN.replace("1000", "1e3"),
        CLEAN.replace("1000", "1_000"),
        CLEAN.replace("ppo", "PPO").replace("learning_rate", "Learning-Rate"),
        CLEAN.replace("players", "Players"),
    ],
)
def test_a_file_as_people_save_it_gives_the_clean_result(config_from, variant):
    assert config_from(variant) == config_from(CLEAN)


def test_keys_left_out_have_their_defaults(config_from):
    config = config_from("ppo: {epochs: 7}")
    assert config.ppo.epochs == 7
    assert config.ppo.clip_range == load_config().ppo.clip_range
    assert config.setup == load_config().setup


def test_naming_a_preset_inherits_no_option(config_from):
    assert config_from("preset: standard").setup.resolve().options.players == 4


@pytest.mark.parametrize(
    "content", ["options: {epidemics: 5}", "Options:", "options: {game: dice}", "game: board"]
)
def test_options_without_a_preset_are_refused_with_what_to_add(config_from, content):
    with pytest.raises(ConfigError, match=r"without `preset`.*add `preset: introductory`"):
        config_from(content)


def test_a_preset_from_the_command_line_will_do(tmp_path):
    (tmp_path / "mine.yaml").write_text("options: {epidemics: 6}")
    for settings in ({"preset": "standard"}, ["Preset=standard"]):
        options = load_config(tmp_path / "mine.yaml", settings).setup.resolve().options
        assert (options.players, options.epidemics) == (4, 6)


def test_each_cure_for_options_without_a_preset_gives_the_game_that_it_promises(config_from):
    like_the_default = "preset: introductory\noptions: {epidemics: 5, players: 2, reward: survival}"
    assert config_from(like_the_default) == load_config(settings=["epidemics=5"])
    alone = config_from("preset: standard\noptions: {hands: private}")
    assert alone.setup.resolve() == Setup(options={"hands": "private"}).resolve()


@pytest.mark.parametrize(
    ("preset", "players"), [("heroic", 2), ("solo", 1), ("team", 4), ("bioterrorist", 4)]
)
def test_another_preset_keeps_the_reward_and_any_legal_number_of_players(preset, players):
    options = load_config(settings={"preset": preset}).setup.resolve().options
    assert (options.players, options.reward) == (players, "survival")


@pytest.mark.parametrize("library", ["sb3", "rllib"])
def test_a_librarys_ppo_replaces_the_inherited_settings_that_it_lacks(config_from, library):
    for config in (config_from(f"{library}: true"), load_config(settings={library: True})):
        assert (config.optimiser, config.ppo.key_windows) == ("adam", 0)
    with pytest.raises(ConfigError, match="`optimiser` must be adam"):
        config_from(f"{library}: true\noptimiser: muon")


def test_settings_reach_sections_and_options():
    config = load_config(settings=["ppo.minutes=null", "options.hands=private", "players=3"])
    options = config.setup.resolve().options
    assert (config.ppo.minutes, options.hands, options.players) == (None, "private", 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("seed: 1\nseed: 2", "duplicate key.*seed"),
        ("seed: 1\nSeed: 2", "duplicate key.*seed"),
        ("ppo: {epochs: 1, Epochs: 2}", "duplicate key.*epochs"),
        ("ppo: {lerning_rate: 1}", "lerning_rate.*learning_rate"),
        ("imitatoin: {}", "imitatoin.*imitation"),
        ("ppo: {gamma: 1.5}", "gamma"),
        ("ppo: {learning_rate: .nan}", "learning_rate"),
        ("ppo: {epochs: true}", "epochs"),
        ("ppo: 3", "ppo"),
        ("side: playres", "players"),
        ("version: 2", "version"),
        ("seed: 1\n  ppo: [", "line 2"),
        ("- seed", "key: value"),
        ("", "empty"),
        (b"seed: \xff", "not YAML"),
        ("seed: !!python/object/apply:os.getpid []", "python/object"),
        ("opponent: os:getpid", "never runs code"),
        ("opponent: !!binary b3M6Z2V0cGlk", "never runs code|opponent"),
        ("ppo: {pool: !!set {'os:getpid'}}", "never runs code|pool"),
        ("imitation: {teacher: 'os:getpid'}", "never runs code"),
    ],
)
def test_a_bad_config_names_the_cause(config_from, content, cause):
    with pytest.raises(ConfigError, match=cause):
        config_from(content)
