# The checks of `make lint`, before each commit. They run from .venv, so constraints.txt sets their
# versions here as it does in CI. CONTRIBUTING.md says how to turn them on.
repos:
  - repo: local
    hooks:
      - id: ruff-check
        name: ruff check
        entry: .venv/bin/ruff check --fix --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^(pandemic_env/.*\.py|agents/.*\.py|pyproject\.toml)$
        pass_filenames: false
      - id: import-contracts
        name: import contracts
        entry: .venv/bin/lint-imports --no-cache --no-logo
        language: system
        files: ^(pandemic_env/.*\.py|agents/.*\.py|pyproject\.toml)$
        pass_filenames: false
      - id: no-symbolic-links
        name: no symbolic links
        entry: a Windows checkout can't follow a symbolic link
        language: fail
        types: [symlink]
