"""A second device for machines with no GPU. It computes on the CPU, under the name `meta`.

As on a GPU, its tensors cannot meet the CPU's in one operation, nor become NumPy arrays.
"""

from contextlib import contextmanager

import torch
from torch.overrides import TorchFunctionMode
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

DEVICE = torch.device("meta")
CPU = torch.device("cpu")


class Remote(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner):
        with torch.inference_mode(False):
            remote = cls._make_wrapper_subclass(
                cls,
                inner.shape,
                inner.stride(),
                inner.storage_offset(),
                dtype=inner.dtype,
                device=DEVICE,
            )
        remote.inner = inner
        return remote

    @classmethod
    def __torch_dispatch__(cls, function, types, args=(), kwargs=None):
        return _run(function, args, kwargs or {})

    def tolist(self):
        return self.inner.tolist()


def _run(function, args, kwargs):
    tensors = [x for x in tree_leaves((args, kwargs)) if isinstance(x, torch.Tensor)]
    remotes = {id(x.inner): x for x in tensors if isinstance(x, Remote)}
    target = kwargs.get("device") or (DEVICE if remotes else CPU)
    if not remotes and target == CPU:
        return function(*args, **kwargs)
    takes_cpu_indices = function is torch.ops.aten.index.Tensor and isinstance(args[0], Remote)
    if (
        remotes
        and not takes_cpu_indices
        and any(not isinstance(x, Remote) and x.ndim for x in tensors)
    ):
        raise RuntimeError(f"{function} got tensors on two devices")
    args, kwargs = tree_map_only(Remote, lambda x: x.inner, (args, kwargs))
    result = function(*args, **(kwargs | {"device": CPU} if "device" in kwargs else kwargs))
    if target == CPU:
        return result
    return tree_map_only(
        torch.Tensor, lambda x: remotes[id(x)] if id(x) in remotes else Remote(x), result
    )


class _Operations(TorchDispatchMode):
    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        return _run(function, args, kwargs or {})


class _Constructors(TorchFunctionMode):
    """These two would drop their data on the way to `meta`."""

    def __torch_function__(self, function, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if function in (torch.tensor, torch.as_tensor) and kwargs.get("device") == DEVICE:
            return function(*args, **(kwargs | {"device": None})).to(DEVICE)
        return function(*args, **kwargs)


@contextmanager
def pretend_gpu():
    with _Constructors(), _Operations():
        yield DEVICE
