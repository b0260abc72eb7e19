# The default run, with the planner as the teacher. default.yaml explains the keys.
# Its labels are dear, so rounds are small and the network learns from each label more often.
imitation:
  minutes: 5.5
  validations: 2
  teacher: planner@1k
  games: 8
  round_samples: 6144
  passes: 10
  batch_size: 256

ppo:
  minutes: 3.5
