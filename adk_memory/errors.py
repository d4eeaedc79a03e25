"""Everything this package raises. No message holds a user's text or a credential."""


class AdkMemoryError(Exception):
    """The base of every error below."""


# The caller's mistakes: trying again will not help.


class ConfigurationError(AdkMemoryError, ValueError):
    """A setting is wrong, or does not match the store it was used on."""


class InvalidInputError(AdkMemoryError, ValueError):
    """An argument was refused. Nothing of it was written."""


class UnsupportedError(AdkMemoryError, NotImplementedError):
    """The chosen back end cannot do this."""


class MissingExtraError(AdkMemoryError, ImportError):
    """An optional dependency is not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f"{feature} needs the '{extra}' extra: install adk-memory[{extra}].")


# Failures at run time: the same call may work later.


class RedactionError(AdkMemoryError):
    """Redaction failed, so nothing was stored or sent."""


class ModelError(AdkMemoryError):
    """A model could not be fetched or loaded, or gave an unusable answer."""


class EmbeddingError(AdkMemoryError):
    """The embedder failed or returned unusable vectors."""


class StoreError(AdkMemoryError):
    """The store could not be read or written."""
