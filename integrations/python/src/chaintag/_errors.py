class Error(Exception):
    """The command refused its options, could not start, or keeps dying."""


class BadText(Error, ValueError):
    """One text was refused, such as for its length or its language. The tagger goes on working."""
