"""What both games share above their rules: `Game`, `View`, `Layout`, moves in words and replays."""
