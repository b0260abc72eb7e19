# docs/guides/partners.md describes the partners, and docs/reference/suites.md explains the keys.
version: 1
revision: 2
about: Ad hoc teamwork with eight frozen partners, of which four are held out from training.
seed: 0
games: 400

scenarios:
  - name: open hands
    preset: introductory
    players: 2
    partners: [partner@hoarder, partner@noisy, partner@builder, partner@network_a,
               partner@treater, partner@curer, partner@homebody, partner@network_b]
    both_ways: false
  - name: private hands
    preset: introductory
    players: 2
    hands: private
    partners: [partner@hoarder, partner@noisy, partner@builder, partner@network_a,
               partner@treater, partner@curer, partner@homebody, partner@network_b]
    both_ways: false
  - name: 2 teams
    preset: team
    partners: [partner@hoarder, partner@noisy, partner@builder, partner@network_a,
               partner@treater, partner@curer, partner@homebody, partner@network_b]
    opponents: [heuristic]
    both_ways: false
