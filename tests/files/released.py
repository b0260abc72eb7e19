"""What a release promises, in a form that JSON can keep."""

import hashlib
import inspect
from pathlib import Path

import gymnasium
import typer

import pandemic_agents
import pandemic_env
from pandemic_agents.cli import app
from pandemic_env import search
from pandemic_env.engine.rulebook import GAMES, rulebook_named

SAMPLES = Path(__file__).parent / "samples"


def layout_of(game):
    layout = pandemic_env.layout(game)
    tensors = (*layout.tensors, *layout.referee_tensors)
    return {
        "version": layout.version,
        "actions": {name: f"{ids.start} to {ids.stop - 1}" for name, ids in layout.blocks.items()},
        "tensors": {t.name: f"at {t.offset}, shape {t.shape}, up to {t.high}" for t in tensors},
    }


def seen_in(games):
    """A digest of every seat's observation and mask in each game."""
    digest = hashlib.sha256()
    for game in games:
        for agent in game.agents:
            seen = game.observe(agent)
            digest.update(seen["observation"].tobytes() + seen["action_mask"].tobytes())
    return digest.hexdigest()[:16]


def scores_of(policy, game):
    """The network's value of the deciding seat's view, and its score for each legal action."""
    import torch

    seen = game.observe(game.agent)
    arrays = (torch.as_tensor(seen[key][None]) for key in ("observation", "action_mask"))
    with torch.inference_mode():
        logits, value = policy.network(*arrays)
    return [value.item(), *logits[0, game.legal_actions()].tolist()]


def inputs_along_a_game(preset):
    """Weighted sums of architecture 2's inputs at every prompt of a game of random moves."""
    import torch

    from pandemic_agents.networks.second.features import FeatureExtractor

    game, policy, seen = pandemic_env.Game.new(preset, seed=0), pandemic_env.RandomPolicy(0), []
    while game.agent:
        seen.append(torch.tensor(game.observe(game.agent)["observation"]))
        game.apply(policy(game.view(game.agent)))
    features = FeatureExtractor()(torch.stack(seen), torch.float32)
    parts = features.cities, features.colours, features.seats, features.whole
    return [
        float(part.flatten().double() @ torch.arange(part.numel()).double().cos()) for part in parts
    ]


def interface():
    """A line for each public name, argument, flag, id, option and preset."""
    for package in (pandemic_env, search, search.board, search.dice, pandemic_agents):
        for name in package.__all__:
            yield from _with_parts(f"{package.__name__}.{name}", getattr(package, name))
    for name, command in typer.main.get_command(app).commands.items():
        yield from (f"{name} {flag}" for each in command.params for flag in each.opts)
    yield from (name for name in gymnasium.registry if name.startswith("pandemic/"))
    for game in GAMES:
        option_reader = rulebook_named(game).option_reader
        yield from (f"{game} option {name}" for name in option_reader.names)
        yield from (f"{game} preset {name}" for name in option_reader.presets)


def _with_parts(name, thing):
    yield name
    if inspect.isclass(thing):
        for member in {*vars(thing), *getattr(thing, "__dataclass_fields__", ())}:
            if _is_public(thing, member):
                yield from _with_parts(f"{name}.{member}", getattr(thing, member, None))
        thing = vars(thing).get("__init__")
    if inspect.isfunction(thing):
        arguments = inspect.signature(thing).parameters
        yield from (f"{name}({each}=)" for each in arguments if each != "self")


def _is_public(owner, name):
    """A compiled class's plain attributes have no docstring, so its own must list them."""
    member = getattr(owner, name, None)
    if inspect.isgetsetdescriptor(member) and not member.__doc__:
        return f" {name}: " in (owner.__doc__ or "")
    is_internal = (member.__doc__ or "").startswith("Internal:")
    return not (is_internal or name.startswith(("_", "model_")))
