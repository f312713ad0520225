"""Other people's tools. Each is imported only when it is called, so that any may be absent."""


class Missing(Exception):
    """A peer is not installed."""
