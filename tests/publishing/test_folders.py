import pytest

from csnlib.errors import CsnError
from csnlib.publishing.folders import LISTING, files_in, replacing


def write(target, *names, kind="site"):
    with replacing(target, kind) as draft:
        for name in names:
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_text("ours")


def test_our_files_are_replaced_and_the_users_are_kept(tmp_path):
    write(tmp_path, "old/a", "b")
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, "b", "new/c")
    assert files_in(tmp_path) == {LISTING, "notes.txt", "b", "new/c"}
    assert not (tmp_path / "old").exists()


def test_a_users_file_is_never_overwritten(tmp_path):
    write(tmp_path, "a")
    (tmp_path / "b").write_text("mine")
    with pytest.raises(CsnError, match="in the way"):
        write(tmp_path, "b")
    assert [(tmp_path / name).read_text() for name in "ab"] == ["ours", "mine"]


def test_other_folders_and_files_are_refused(tmp_path):
    write(tmp_path / "run", "a", kind="run")
    for target in tmp_path, tmp_path / "run", tmp_path / "run" / "a":
        with pytest.raises(CsnError, match="new or empty folder"):
            write(target, "z")
    assert files_in(tmp_path) == {f"run/{LISTING}", "run/a"}


@pytest.mark.parametrize("trouble", [RuntimeError, KeyboardInterrupt])
def test_trouble_changes_nothing(tmp_path, trouble):
    write(tmp_path / "old", "a")
    for name in "old", "new":
        with pytest.raises(trouble), replacing(tmp_path / name, "site") as draft:
            (draft / "a").write_text("half")
            raise trouble
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
    assert files_in(tmp_path / "old") == {LISTING, "a"}
    assert (tmp_path / "old" / "a").read_text() == "ours"
