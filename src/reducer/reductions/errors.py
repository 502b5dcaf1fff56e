"""The ways in which a reduction can fail on an instance, apart from a game too large, which is an InputError."""


class MalformedGame(Exception):
    """The reduction made something that is not a legal game. That is a mismatch."""


class ReductionFailed(Exception):
    """A plug-in raised, or one of its certificate maps returned nonsense. The message shows the plug-in's own line."""
