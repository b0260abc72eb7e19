"""What is printed on the components: the map, the cards, and the ids that name them."""
