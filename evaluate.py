"""The same as `pandemic-env evaluate`."""

import sys

from pandemic_agents.cli import main

if __name__ == "__main__":
    main(["evaluate", *sys.argv[1:]])
