"""A small, efficiently updatable network (NNUE; Nasu, 2018), and the self-play that trains it."""
