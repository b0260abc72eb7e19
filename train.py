"""The same as `pandemic-env train`."""

import sys

from pandemic_agents.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
