"""Architecture 2, for the board game. It keeps each seat apart, and reads every tensor."""
