"""What both games share above their rules: the game object, views, moves in words and replays."""
