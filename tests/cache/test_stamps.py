from lifelong.cache.stamps import read_stamp, remove_stale, stamp_path, write_stamp


def test_only_stale_files_that_the_user_has_not_edited_are_removed(tmp_path):
    current, stale, edited = files = [tmp_path / name for name in ("current", "stale", "edited")]
    for path in files:
        path.write_text("as written")
    kept, old = stamp_path(tmp_path, f"a-{'0' * 12}"), stamp_path(tmp_path, f"a-{'1' * 12}")
    write_stamp(kept, [current])
    write_stamp(old, [stale, edited])
    edited.write_text("with my notes")
    assert read_stamp(old).altered([stale, edited]) == [edited]

    remove_stale(tmp_path, [kept])
    assert [path.exists() for path in (*files, kept, old)] == [True, False, True, True, False]
