"""All that Five Elements Poker needs in order to be seen."""
