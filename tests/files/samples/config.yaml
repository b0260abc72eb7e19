version: 1
preset: introductory
options: {players: 2, reward: shaped}
side: players
seed: 7
workers: 1
network: {city: 4, trunk: 4, action: 4}
imitation: {teacher: random, samples: 192, round_samples: 64, memory: 256, batch_size: 32, minutes: null, validations: 1}
ppo: {samples: 128, minutes: null, validations: 1, games: 8, steps: 8, batch_size: 32, learning_rate: 1e-4}
evaluation: {validation_games: 3, games: 4}
