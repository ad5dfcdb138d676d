"""The `lifelong` command."""

import argparse
import sys
from collections.abc import Sequence

import lifelong
from lifelong.atomic import WriteError
from lifelong.commands import init, predict, prune, run
from lifelong.errors import LifelongError


def main(words: Sequence[str] | None = None) -> None:
    words = list(sys.argv[1:] if words is None else words)
    try:
        if words[:1] == ["run"] and words[1:] not in (["-h"], ["--help"]):
            run.run(words[1:])
        else:
            options = _parser().parse_args(words)
            options.act(options)
    except WriteError as error:
        sys.exit(f"Error: {error} Name another file with --to.")
    except (LifelongError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "lifelong", description="Compare ways of carrying knowledge across related tasks."
    )
    parser.add_argument("--version", action="version", version=lifelong.__version__)
    commands = parser.add_subparsers(required=True, title="commands", dest="command")
    for command in (run, init, predict, prune):
        command.add_to(commands)
    return parser
