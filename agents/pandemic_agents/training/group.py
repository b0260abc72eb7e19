"""The processes that train the same networks together, through `torch.distributed`."""

from torch import Tensor, distributed


def rank() -> int:
    """This process's number in the group, from 0."""
    return distributed.get_rank() if distributed.is_initialized() else 0


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def average_(tensor: Tensor) -> Tensor:
    """Replace a tensor by its mean over the processes, all of which must make this call."""
    if size() > 1:
        distributed.all_reduce(tensor)
        tensor.div_(size())
    return tensor
