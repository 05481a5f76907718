"""Getting a data set's files into $CSN_DATA, and checking them."""

import hashlib
import os
import sys
import tempfile
from pathlib import Path

from csnlib.data.catalogue import REAL
from csnlib.errors import CsnError, MissingDataError

GITHUB = "https://raw.githubusercontent.com"

# A chapter asks for the same file many times, and should wait for a dead address only once.
_failed_addresses: dict[str, str] = {}


def data_folder() -> Path:
    """$CSN_DATA, or by default the user's cache folder."""
    if chosen := os.environ.get("CSN_DATA"):
        return Path(chosen).expanduser()
    import pooch

    return pooch.os_cache("csnlib")


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def matches(path: Path, checksum: str) -> bool:
    kind, expected = checksum.split(":")
    if kind == "git":
        content = path.read_bytes()
        return hashlib.sha1(b"blob %d\0" % len(content) + content).hexdigest() == expected
    return sha256(path) == expected


def obtain(name: str, file: str, retry: bool = False) -> Path:
    """The checked path of one file of a data set, downloaded first if it is not there."""
    path, checksum = data_folder() / name / file, REAL[name].files[file]
    if path.exists():
        if not matches(path, checksum):
            raise CsnError(
                f"{path} is truncated or altered: its checksum is not that of the published file. "
                f"Delete it and run `csn fetch {name}`."
            )
        return path
    address = f"{(os.environ.get('CSN_MIRROR') or GITHUB).rstrip('/')}/{REAL[name].folder}/{file}"
    if os.environ.get("CSN_OFFLINE", "") not in ("", "0"):
        cause = "CSN_OFFLINE forbids downloads"
    elif address in _failed_addresses and not retry:
        cause = _failed_addresses[address]
    else:
        try:
            _download(address, path, checksum)
        except OSError as error:  # The errors of requests are of this kind too.
            cause = _failed_addresses[address] = f"it could not be downloaded ({error})"
        else:
            return path
    raise MissingDataError(
        f"{path} is missing, and {cause}. Run `csn fetch {name}` with a connection and a writable "
        f"CSN_DATA, or save {address} there yourself. The data set `synthetic` needs no files."
    )


def _download(address: str, path: Path, checksum: str) -> None:
    import pooch

    path.parent.mkdir(parents=True, exist_ok=True)
    # pooch cannot check a git blob id, so the file gets its name only after our own check.
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".download-") as scratch:
        partial = Path(scratch, path.name)
        download = pooch.HTTPDownloader(progressbar=sys.stderr.isatty(), timeout=20)
        download(address, str(partial), None)
        if not matches(partial, checksum):
            raise OSError("what arrived is truncated or altered: its checksum is wrong")
        partial.replace(path)
