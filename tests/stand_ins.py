"""Made-up files under FriendFeed's name, for tests only: the checksums are swapped to match."""

import hashlib
import os

from csnlib.data.catalogue import REAL
from csnlib.data.synthetic import synthetic


def friendfeed_files():
    """{file: bytes}, in the real format. Users 81 to 83 are only in the social file."""
    network = synthetic(users=80, seed=7)
    layers = {
        "ratings_data.txt": zip(*network.ratings.nonzero(), strict=True),
        "social_data.txt": [*zip(*network.social.nonzero(), strict=True), (80, 0), (81, 82)],
    }
    return {
        file: "".join(f"{a + 1} {b + 1} 1\r\n" for a, b in pairs).encode()
        for file, pairs in layers.items()
    }


def pin_friendfeed(monkeypatch, files):
    """Make this process accept the files. Returns their checksums."""
    social = files["social_data.txt"]
    blob = b"blob " + str(len(social)).encode() + b"\0" + social
    pins = {
        "ratings_data.txt": "sha256:" + hashlib.sha256(files["ratings_data.txt"]).hexdigest(),
        "social_data.txt": "git:" + hashlib.sha1(blob).hexdigest(),
    }
    for file, checksum in pins.items():
        monkeypatch.setitem(REAL["friendfeed"].files, file, checksum)
    return pins


def stand_in_friendfeed(monkeypatch, folder):
    """Point CSN_DATA at `folder`, with a two-layer `friendfeed`, here and in child processes."""
    files = friendfeed_files()
    (folder / "friendfeed").mkdir(parents=True)
    for file, content in files.items():
        (folder / "friendfeed" / file).write_bytes(content)
    pins = pin_friendfeed(monkeypatch, files)
    (folder / "startup").mkdir()
    (folder / "startup" / "sitecustomize.py").write_text(
        f"from csnlib.data.catalogue import REAL\nREAL['friendfeed'].files.update({pins!r})\n"
    )
    monkeypatch.setenv("PYTHONPATH", str(folder / "startup"), prepend=os.pathsep)
    monkeypatch.setenv("CSN_DATA", str(folder))
