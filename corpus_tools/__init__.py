"""Validate, convert and count semantically annotated corpora."""

import lazy_loader

__version__ = "0.2.0"

# `__init__.pyi` lists the public names. Each is imported on first use, so a command loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
