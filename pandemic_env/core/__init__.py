"""Building blocks that hold no rules: the machine, bit sets, chance and observation buffers."""
