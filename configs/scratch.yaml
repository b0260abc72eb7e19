# PPO alone, from random weights, on the default game: no teacher and no labels. Random play never
# wins, so all that PPO has to follow at first is the reward for staying alive and for progress.
# For a longer run, raise `ppo.minutes`.
imitation:
  samples: 0

ppo:
  samples: 1_000_000_000
  minutes: 9
  validations: 6
  keep_share: 0.4
  learning_rate: 2.5e-3
  entropy_weight: 0.01
