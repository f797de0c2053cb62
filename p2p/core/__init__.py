"""The protocol of one match, as a state machine with no I/O."""
