# PPO alone, from random weights, on the default game: no teacher and no labels. Random play never
# wins, so all that PPO has to follow at first is the reward for staying alive and for progress.
# For a longer run, raise `ppo.minutes`.
imitation:
  samples: 0

ppo:
  samples: 1_000_000_000
  minutes: 9
  validations: 5
  steps: 32
  gae_lambda: 0.93
  keep_share: 0.4
  learning_rate: 2e-3
  entropy_weight: 0.01
  log_barrier_weight: 0.005
