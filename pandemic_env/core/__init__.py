"""What any game needs and no rule decides: sets as words, chance, offered actions."""
