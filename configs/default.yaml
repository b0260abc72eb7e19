# The default run: imitate the heuristic, improve by PPO, and evaluate on unseen games.
# Any other config needs only the keys that it changes, and so does `--set ppo.minutes=20`.
version: 1

# The game. A config that gives `preset`, `options` or `position` inherits none of the three.
# So `options` is refused without `preset`. The option `game: dice` chooses the dice game.
preset: introductory
options:
  players: 2
  reward: survival # `outcome` pays only at the end.
position: null # A position from which every game starts, or the path of a file that holds one.

side: players # Whom the network plays.
opponent: null # Who plays the other sides, frozen: random (if null), a baseline or a run folder.
other_sides: [] # Sides that learn at the same time as `side`, such as [bioterrorist].
share_network: false # If true, one network plays all the sides that learn.
sb3: false # If true, PPO is Stable-Baselines3's MaskablePPO: see sb3.yaml.
rllib: false # If true, PPO is RLlib's, and trains every side at once: see rllib.yaml.
start_from: null # A run folder, or pretrained, whose network of the same widths is the first one.

seed: 0
device: cpu # Or cuda, or cuda:N.
bfloat16: true # Learn in bfloat16 if the device is a CPU that has it. Otherwise float32.
compile: false # If true, PPO runs the network through torch.compile.
optimiser: muon # Or adam.
learners: null # Processes that learn together. If null, one for each core or GPU.
workers: null # The most cores to use, for learners and for games. If null, all that it finds.
threads: 1 # For torch. More gain a little on idle cores, and lose a lot on busy ones.

# Widths of the layers for each city (or region), for the whole position, and for each legal action.
network:
  architecture: null
  city: null
  trunk: null
  action: null

# A phase ends when its `samples` (decisions played) or its `minutes` run out, and its learning
# rate falls to zero as that nears. `samples: 0` skips it. With `minutes: null` a seed repeats.
imitation:
  samples: 3_000_000
  minutes: 4.25
  validations: 4 # How many times the network plays the validation games.
  teacher: heuristic # Or another agent: see planner.yaml.
  teacher_share: 0.5 # The share of moves that the teacher makes itself. It falls to zero.
  games: 64 # Played at once by a worker, for up to 384 decisions each.
  round_samples: 49_152 # The decisions that the teacher labels in each round.
  memory: 300_000 # How many of the latest decisions are studied.
  key_windows: 0.9
  passes: 2 # How often a decision is studied, on average.
  batch_size: 256
  learning_rate: 3e-3
  value_weight: 0.5 # The value head learns now, so that PPO starts with a useful one.

ppo:
  samples: 6_000_000
  minutes: 3
  validations: 3
  games: 256 # Played at once.
  steps: 128 # Decisions in each game between updates.
  epochs: 1
  batch_size: 1024
  learning_rate: 3e-4
  gamma: 1.0 # A decision is not a unit of time, so keep this near 1.
  gae_lambda: 0.98 # Lower, and PPO learns to neglect cubes, whose harm comes turns later.
  clip_range: 0.2
  entropy_weight: 0.0
  value_weight: 1.0
  key_windows: 0.9
  keep_share: 1.0
  final_shaping: 1.0
  critic: observation # Or state: a separate critic that sees every secret.
  pool: [] # Frozen opponents that share PPO's games evenly, in place of `opponent`.

curriculum: # PPO's games may start from late or easy positions at first: see curriculum.yaml.
  agent: null # An agent whose won games give the late positions.
  games: 200 # How many of its won games are kept.
  positions: [] # Positions or their files, the easiest first.
  share: 0.75 # Of PPO's games, the share that starts from such a position at first.
  until: 0.5 # The fraction of PPO's budget after which every game starts from the deal.

league: # Self-play, in which every side trains in turn: see league.yaml.
  generations: 0 # After the first, which imitates. Each has PPO's whole budget for each side.
  pool_size: 4 # Opponents in a turn: `opponent`, the latest rival, and earlier ones drawn by lot.
  rival_ppo: {} # Keys of `ppo` that differ for the sides other than `side`.

evaluation:
  validation_games: 500 # The run keeps the network that wins most of these, even its first.
  games: 1000 # The final evaluation, on other deals.
  seed: 0
