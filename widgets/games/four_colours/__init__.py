"""All that Four Colour Cards needs in order to be seen."""
