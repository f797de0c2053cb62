"""One peer among others: admission, the lobby, gossip and absences, with no I/O."""
