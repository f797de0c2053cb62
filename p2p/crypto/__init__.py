"""The group, the proofs and the sealed box."""
