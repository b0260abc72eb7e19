# Masked multi-agent PPO by RLlib: the players and the Bio-Terrorist each learn against the other,
# from random weights. It needs the `ray` extra. default.yaml explains the keys.
rllib: true

preset: bioterrorist
options:
  players: 3 # He counts as one.
  reward: survival

# This side's network is the run's. Each other side's is in a folder of its name, inside the run's.
side: players

# With samples, each side first imitates its teacher, one after the other.
imitation:
  samples: 0

ppo:
  samples: 10_000_000
  minutes: 5
  validations: 5
  games: 128 # Shared among the runners, of which there is one for each of Ray's cores.
  steps: 32
  batch_size: 512
  learning_rate: 1e-3
  gae_lambda: 0.9
  entropy_weight: 0.005

evaluation:
  validation_games: 250
