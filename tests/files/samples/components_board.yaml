# The values printed on components that the rule texts don't give in full.
# source: printed (known), inferred (reasoned, or from one report) or stand_in (made up to fit the
# known counts; not official). To use your own box, copy the sections that you want to replace to a
# file of your own, and pass it as the option `components`.
version: 1

# The team game's 8 Goal cards. Prestige for each cure and each eradication of a standard colour
# that the team was awarded, for each regular station on the board, for each space left on the
# outbreaks track, and extra for named awards.
goals:
  - {source: printed, cure: 2, eradication: 4, station: 1}
  - {source: stand_in, cure: 5, eradication: 2}
  - {source: stand_in, cure: 3, eradication: 5}
  - {source: stand_in, cure: 3, eradication: 2, outbreak_avoided: 1}
  - {source: stand_in, cure: 3, eradication: 3, awards: {blue_cure: 3, red_eradication: 3}}
  - {source: stand_in, cure: 3, eradication: 3, awards: {yellow_cure: 3, black_eradication: 3}}
  - {source: stand_in, cure: 4, eradication: 2, awards: {first_cure: 2, first_eradication: 3}}
  - source: stand_in
    cure: 4
    eradication: 3
    awards: {strain_cure: 1, strain_eradication: 2, purple_cure: 1, purple_eradication: 2}

# The awards that carry prestige of their own. last_purple_cube is the reverse of purple_eradication.
awards:
  first_cure: {source: stand_in, prestige: 2}
  first_eradication: {source: stand_in, prestige: 2}
  strain_cure: {source: stand_in, prestige: 2}
  strain_eradication: {source: stand_in, prestige: 3}
  purple_cure: {source: stand_in, prestige: 4}
  purple_eradication: {source: stand_in, prestige: 5}
  last_purple_cube: {source: printed, prestige: 4}

# The team game's 10 Bonus cards, and their prestige if held at the end.
bonus_cards:
  related_genetic_structure: {source: stand_in, copies: 2, prestige: 2}
  regional_response_team_blue: {source: stand_in, copies: 2, prestige: 1}
  regional_response_team_yellow: {source: stand_in, copies: 2, prestige: 1}
  regional_response_team_black: {source: stand_in, copies: 2, prestige: 1}
  regional_response_team_red: {source: stand_in, copies: 2, prestige: 1}

# The Lab challenge's 14 Sequence cards. Gray spots take the colour of the cure.
sequence_cards:
  - {source: inferred, vials: [blue], spots: {blue: 4}}
  - {source: inferred, vials: [yellow], spots: {yellow: 4}}
  - {source: inferred, vials: [black], spots: {black: 4}}
  - {source: inferred, vials: [red], spots: {red: 4}}
  - {source: inferred, vials: [blue, yellow], spots: {gray: 2, blue: 1, yellow: 3}}
  - {source: inferred, vials: [blue, red], spots: {gray: 2, blue: 1, red: 3}}
  - {source: inferred, vials: [blue, black], spots: {gray: 2, blue: 3, black: 1}}
  - {source: inferred, vials: [yellow, red], spots: {gray: 2, yellow: 1, red: 3}}
  - {source: inferred, vials: [yellow, black], spots: {gray: 2, yellow: 1, black: 3}}
  - {source: inferred, vials: [red, black], spots: {gray: 2, red: 1, black: 3}}
  - source: inferred
    vials: [blue, yellow, black, red, purple]
    spots: {gray: 2, yellow: 4, red: 1, blue: 1}
  - source: inferred
    vials: [blue, yellow, black, red, purple]
    spots: {gray: 2, black: 4, red: 1, yellow: 1}
  - source: inferred
    vials: [blue, yellow, black, red, purple]
    spots: {gray: 2, red: 4, blue: 1, black: 1}
  - source: inferred
    vials: [blue, yellow, black, red, purple]
    spots: {gray: 2, blue: 4, black: 1, yellow: 1}

# The Superbug's 8 Bonus cards.
superbug_bonus_cards:
  isolated_disease_sample_blue: {source: stand_in, copies: 1}
  isolated_disease_sample_yellow: {source: stand_in, copies: 1}
  isolated_disease_sample_black: {source: stand_in, copies: 1}
  isolated_disease_sample_red: {source: stand_in, copies: 1}
  regional_response_team_blue: {source: stand_in, copies: 1}
  regional_response_team_yellow: {source: stand_in, copies: 1}
  regional_response_team_black: {source: stand_in, copies: 1}
  regional_response_team_red: {source: stand_in, copies: 1}

# The 18 cities that are linked to the Hinterlands. Each is of its Hinterland's colour.
hinterlands:
  blue: {source: stand_in, links: [chicago, montreal, essen, st_petersburg]}
  yellow: {source: stand_in, links: [bogota, buenos_aires, kinshasa, johannesburg]}
  black: {source: stand_in, links: [algiers, cairo, riyadh, tehran, delhi]}
  red: {source: stand_in, links: [bangkok, beijing, ho_chi_minh_city, jakarta, shanghai]}
