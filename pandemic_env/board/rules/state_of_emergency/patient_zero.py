"""What the Emergency Event Patient Zero does in each turn."""

from pandemic_env.board.data.world import NOWHERE, colour_of
from pandemic_env.board.rules.cubes import place_cubes
from pandemic_env.board.rules.lasting_emergencies import deck_of
from pandemic_env.board.rules.pieces import CURED, ERADICATED
from pandemic_env.board.rules.state import State


def infect_patient_zero(s: State) -> None:
    """Place a cube in its city, even of an eradicated disease, which is then merely cured."""
    city = deck_of(s).patient_zero
    if city == NOWHERE:
        return
    s.note("Patient Zero infects {space}", space=city)
    s.changed()
    disease = s.diseases[colour_of(city)]
    was_eradicated = disease.status == ERADICATED
    if was_eradicated:
        disease.status = CURED
    place_cubes(s, disease, city, 1)
    if was_eradicated and disease.infected:
        s.note("{colour} is no longer eradicated", colour=disease.colour)
    elif was_eradicated:
        disease.status = ERADICATED
