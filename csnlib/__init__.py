"""Recommendation in coupled social networks."""

import lazy_loader

# The public names are in __init__.pyi. They load on first use, since Numba is slow to import.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
