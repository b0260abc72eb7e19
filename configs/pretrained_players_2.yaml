# The second stage of `pretrained`'s network for the players: PPO in every mode and challenge of the
# board game. default.yaml explains the keys.
preset: introductory
options:
  reward: privileged
  mix: # An entry has 4 players and 4 Epidemics unless it says otherwise.
    - {name: 2 players, players: 2, weight: 1.5}
    - {name: 2 players and 5 Epidemics, players: 2, epidemics: 5, weight: 0.5}
    - {name: 3 players, players: 3, weight: 0.5}
    - {name: 3 players and On the Brink, players: 3, expansions: [on_the_brink], weight: 0.25}
    - {name: 3 players and 5 Epidemics, players: 3, epidemics: 5, weight: 0.25}
    - {name: introductory, weight: 0.5}
    - {name: In the Lab's roles and Events, expansions: [in_the_lab], weight: 0.25}
    - {name: standard, preset: standard, weight: 3}
    - {name: heroic, preset: heroic, weight: 2}
    - {name: legendary, preset: legendary, weight: 0.25}
    - {name: 5 players and every box, players: 5, expansions: [on_the_brink, in_the_lab, state_of_emergency], weight: 0.25}
    - {name: solo, preset: solo, weight: 2}
    - {name: 2 players with private hands, players: 2, hands: private, weight: 4}
    - {name: virulent_strain, preset: virulent_strain}
    - {name: mutation, preset: mutation}
    - {name: worldwide_panic, preset: worldwide_panic}
    - {name: lab, preset: lab, weight: 1.5}
    - {name: quarantines, preset: quarantines}
    - {name: hinterlands, preset: hinterlands}
    - {name: emergency_events, preset: emergency_events}
    - {name: superbug, preset: superbug}
    - {name: 3 players against the Bio-Terrorist, preset: bioterrorist, weight: 1.25}
    - {name: 2 players against the Bio-Terrorist, preset: bioterrorist, players: 3, weight: 0.25}
    - {name: 2 teams, preset: team, weight: 0.6}
    - {name: 3 teams, preset: team, players: 6, weight: 0.05}

side: players # And team 0 in the team game.
opponent: heuristic
start_from: runs/pretrained_players

imitation:
  samples: 0

ppo:
  samples: 36_000_000
  minutes: null
  validations: 4
  steps: 48
  gae_lambda: 0.94
  batch_size: 3072
  learning_rate: 1.2e-3
  entropy_weight: 0.004
  log_barrier_weight: 0.002 # The heuristic seldom hands over a card when hands are private.

evaluation:
  validation_games: 1000
  games: 3000
