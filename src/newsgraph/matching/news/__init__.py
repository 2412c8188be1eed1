"""From the chains in a store to its entities and their graph. :mod:`.build` tells the story."""
