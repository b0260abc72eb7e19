# The fifth stage of `pretrained`'s general network: a lower learning rate, and mostly the challenges
# in which it was level with the heuristic. default.yaml explains the keys.
preset: introductory
options:
  reward: privileged
  mix: # An entry has 4 players and 4 Epidemics unless it says otherwise.
    - {name: 2 players, players: 2, weight: 0.1}
    - {name: 3 players, players: 3, weight: 0.3}
    - {name: 3 players and On the Brink, players: 3, expansions: [on_the_brink], weight: 0.2}
    - {name: introductory, weight: 0.3}
    - {name: In the Lab's roles and Events, expansions: [in_the_lab], weight: 0.4}
    - {name: standard, preset: standard, weight: 1}
    - {name: heroic, preset: heroic, weight: 0.3}
    - {name: legendary, preset: legendary, weight: 0.1}
    - {name: 5 players and every box, players: 5, expansions: [on_the_brink, in_the_lab, state_of_emergency], weight: 0.1}
    - {name: solo, preset: solo, weight: 0.3}
    - {name: virulent_strain, preset: virulent_strain, weight: 1}
    - {name: mutation, preset: mutation, weight: 3}
    - {name: worldwide_panic, preset: worldwide_panic, weight: 0.5}
    - {name: quarantines, preset: quarantines, weight: 2.5}
    - {name: hinterlands, preset: hinterlands, weight: 0.8}
    - {name: emergency_events, preset: emergency_events, weight: 2.5}
    - {name: superbug, preset: superbug, weight: 1.2}
    - {name: 2 teams, preset: team, weight: 0.5}
    - {name: 3 teams, preset: team, players: 6, weight: 0.05}

side: players # And team 0 in the team game.
opponent: heuristic
start_from: runs/pretrained_players_4

imitation:
  samples: 0

ppo:
  samples: 27_000_000
  minutes: null
  validations: 1
  steps: 48
  gae_lambda: 0.88
  batch_size: 3072
  learning_rate: 7e-4
  entropy_weight: 0.002
  log_barrier_weight: 0.0005

evaluation:
  validation_games: 1000
  games: 1000
