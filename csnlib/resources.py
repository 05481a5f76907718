"""Where the book's own files are."""

from pathlib import Path


def project_root() -> Path:
    """The folder with book/, data/, notebooks/ and the configuration, in a wheel or a checkout."""
    package = Path(__file__).parent
    shipped = package / "_project"
    return shipped if shipped.is_dir() else package.parent
