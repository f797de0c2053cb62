"""What every game's drawing in the terminal is made from."""
