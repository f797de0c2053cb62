from support.commands import paizhuo  # noqa: F401
