"""Building a network of the user's own class, and finding its faults before it trains."""

import inspect
import pickle
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Final

import cloudpickle
import torch
from torch import Tensor, nn

from pandemic_agents.errors import AgentError
from pandemic_agents.provenance.user_code import is_users_file
from pandemic_agents.settings.own_code import name_of
from pandemic_env import Layout

EXAMPLE_ROWS: Final = 2


def require_network_class(found: object, name: str) -> type[nn.Module]:
    if isinstance(found, nn.Module):
        raise AgentError(
            f"{name} is a network that is already built: give its class, {type(found).__name__}"
        )
    if not (inspect.isclass(found) and issubclass(found, nn.Module)):
        raise AgentError(f"{name} is not a subclass of torch.nn.Module, which a network must be")
    return found


def build_own_network(kind: type, layout: Layout) -> nn.Module:
    """A new network of the user's class. Any lazy layers in it have been given their weights."""
    name = name_of(kind)
    with _blaming(f"{name} cannot be built as {kind.__name__}(layout)"):
        network: nn.Module = kind(layout)
    if any(map(nn.parameter.is_lazy, [*network.parameters(), *network.buffers()])):
        observations = torch.zeros(EXAMPLE_ROWS, layout.size, dtype=torch.uint8)
        masks = torch.ones(EXAMPLE_ROWS, layout.actions, dtype=torch.int8)
        with torch.no_grad():
            call_checked(network.eval(), observations, masks)
        network.train()
    return network


def check_own_network(kind: type, layout: Layout, observations: Tensor, masks: Tensor) -> None:
    """Try new networks of this class on some positions, in every way that a run will use one.

    Raises:
        AgentError: With the first fault that is found.
    """
    name = name_of(kind)
    with torch.random.fork_rng(devices=[]):
        network, twin = (build_own_network(kind, layout) for _ in range(2))
        _check_state(name, network)
        with torch.no_grad():
            _finite_outputs(network.eval(), observations[:1], masks[:1])
            played = _finite_outputs(network, observations, masks)
            _check_sendable(name, network)
            with _blaming(f"{name}(layout) must build the same layers every time"):
                twin.load_state_dict(network.state_dict())
            restored = _finite_outputs(twin.eval(), observations, masks)
        if not all(map(torch.allclose, played, restored)):
            raise AgentError(
                f"two networks of {name} with the same state_dict give different outputs in eval "
                "mode, so a checkpoint could not restore one. Keep layers in nn.ModuleList and not "
                "in a list, register random tensors as buffers, and use nn.Dropout for dropout"
            )
        with torch.enable_grad():
            _check_gradients(name, network.train(), observations, masks)


def check_in_bfloat16(kind: type, layout: Layout, observations: Tensor, masks: Tensor) -> None:
    """Under autocast some layers give bfloat16, which code that mixes dtypes may not survive."""
    advice = f"{name_of(kind)} fails under torch.autocast, so mend it or set bfloat16=false"
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        network = build_own_network(kind, layout)
        with _blaming(advice):
            with torch.autocast("cpu", torch.bfloat16):
                logits, values = network(observations, masks)
            torch.autograd.backward(logits[masks.bool()].sum() + values.sum())


def call_checked(network: nn.Module, observations: Tensor, masks: Tensor) -> tuple[Tensor, Tensor]:
    """The network's logits and values, which are known to have the right shapes and dtype."""
    name, rows = name_of(network), len(masks)
    given = f"uint8 observations {list(observations.shape)} and int8 masks {list(masks.shape)}"
    with _blaming(f"{name}.forward(observations, masks) failed on {given}"):
        outputs = network(observations, masks)
    is_pair = isinstance(outputs, tuple | list) and len(outputs) == 2
    if not (is_pair and all(isinstance(each, Tensor) for each in outputs)):
        kinds = [type(each).__name__ for each in outputs] if is_pair else [type(outputs).__name__]
        raise AgentError(
            f"{name}.forward must return two tensors, (logits, values), and it returned "
            f"{' and '.join(kinds)}"
        )
    logits, values = outputs
    if logits.shape != masks.shape:
        raise AgentError(
            f"{name} gives logits of shape {list(logits.shape)} for n = {rows} observations, and "
            f"they must be [n, layout.actions], which is {list(masks.shape)}"
        )
    if values.shape != (rows,):
        raise AgentError(
            f"{name} gives values of shape {list(values.shape)} for n = {rows} observations, and "
            f"they must be [n], which is [{rows}]: end a layer of one output with .squeeze(-1)"
        )
    for output, tensor in {"logits": logits, "values": values}.items():
        if tensor.dtype != torch.float32:
            raise AgentError(f"{name} gives {output} of {tensor.dtype}, and they must be float32")
    return logits, values


def _finite_outputs(network: nn.Module, observations: Tensor, masks: Tensor) -> list[Tensor]:
    """The logits of the legal actions, and the values. An illegal action's logit is never read."""
    name, inputs = name_of(network), (observations.clone(), masks.clone())
    logits, values = call_checked(network, *inputs)
    if not all(map(torch.equal, inputs, (observations, masks))):
        raise AgentError(f"{name} changes its inputs in place, and training reads them again")
    outputs = {"logits of legal actions": logits[masks.bool()], "values": values}
    for output, tensor in outputs.items():
        if not tensor.isfinite().all():
            fault = "NaN" if tensor.isnan().any() else "infinite"
            mode = "train" if network.training else "eval"
            raise AgentError(f"{name} gives {output} that are {fault}, in {mode} mode")
    return list(outputs.values())


def _check_state(name: str, network: nn.Module) -> None:
    if not any(weight.requires_grad for weight in network.parameters()):
        raise AgentError(f"{name} has no parameters to train: they are all frozen, or it has none")
    for key, value in network.state_dict().items():
        if not isinstance(value, Tensor) or value.layout != torch.strided or value.is_complex():
            raise AgentError(f"a checkpoint holds only dense, real tensors, unlike {name}'s {key}")
        if value.isnan().any():
            raise AgentError(f"{name}'s {key} holds NaN from the start")
    for key, weight in network.named_parameters():
        if weight.isinf().any():
            raise AgentError(f"{name}'s parameter {key} is infinite from the start")


def _check_sendable(name: str, network: nn.Module) -> None:
    with _blaming(f"{name} cannot be pickled, which sending it to other processes needs"):
        pickle.loads(cloudpickle.dumps(network))


def _check_gradients(name: str, network: nn.Module, observations: Tensor, masks: Tensor) -> None:
    weights = {key: each for key, each in network.named_parameters() if each.requires_grad}
    outputs = _finite_outputs(network, observations, masks)
    for output, tensor in zip(("logits", "values"), outputs, strict=True):
        gradients: tuple[Tensor | None, ...] = ()
        if tensor.requires_grad:
            with _blaming(f"the gradient of {name}'s {output} cannot be computed"):
                gradients = torch.autograd.grad(
                    tensor.sum(), list(weights.values()), retain_graph=True, allow_unused=True
                )
        if all(gradient is None for gradient in gradients):
            raise AgentError(
                f"{name}'s {output} have no gradient, so they could not be trained: compute them "
                "from its parameters, with no detach(), no_grad() or NumPy in between"
            )
        for key, gradient in zip(weights, gradients, strict=True):
            if gradient is not None and gradient.is_sparse:
                raise AgentError(
                    f"{name}'s {key} has a sparse gradient: build it with sparse=False"
                )
            if gradient is not None and not gradient.isfinite().all():
                raise AgentError(f"the gradient of {name}'s {output} is NaN or infinite at {key}")


@contextmanager
def _blaming(what: str) -> Iterator[None]:
    """Report an error of the user's code in one line, with the last place in the user's files."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        places = [
            f" ({Path(frame.filename).name}, line {frame.lineno})"
            for frame in frames
            if is_users_file(frame.filename)
        ]
        cause = " ".join(str(error).split())
        message = f"{what}: {type(error).__name__}: {cause:.500}{''.join(places[-1:])}"
        raise AgentError(message) from error
