"""What the tests share: the printed board, short games in words, and seeded playouts."""
