"""The lobby, the table in play and the replay viewer, as screens of one scene."""
