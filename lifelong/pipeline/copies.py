"""The copy of the config and of the user's plug-ins that is kept with the results."""

from pathlib import Path

from lifelong.atomic import atomic
from lifelong.cache.digests import digest
from lifelong.cache.stamps import read_stamp, stamp_path, write_stamp
from lifelong.config.reading import GivenConfig
from lifelong.pipeline.plan.graph import Plan


class Copies:
    """The files of `provenance/`. They are read when the run starts, and written when it ends.

    No job writes them, so that editing a comment in the config still runs nothing.
    """

    def __init__(self, plan: Plan, config: GivenConfig) -> None:
        folder = plan.results / "provenance"
        self._contents = {folder / "config.yaml": config.text}
        for path in sorted(plan.plug_in_files):
            beside = path.is_relative_to(config.folder)
            place = path.relative_to(config.folder) if beside else Path("other", *path.parts[-2:])
            self._contents[folder / place] = path.read_bytes()
        # A run that is started from the copy itself must not remove it.
        self._is_in_use = config.folder.resolve().is_relative_to(folder.resolve())
        contents = [[path.name, text.hex()] for path, text in self._contents.items()]
        self.stamp = stamp_path(plan.results, f"provenance-{digest(contents)}")

    def stamps_to_keep(self) -> list[Path]:
        return list(self.stamp.parent.glob("provenance-*")) if self._is_in_use else [self.stamp]

    def write(self) -> None:
        is_there = self.stamp.exists() and not read_stamp(self.stamp).altered(self._contents)
        if is_there or self._is_in_use:
            return
        for path, content in self._contents.items():
            with atomic(path) as partial:
                partial.write_bytes(content)
        write_stamp(self.stamp, self._contents)
