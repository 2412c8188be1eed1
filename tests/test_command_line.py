import inspect
from pathlib import Path

import pytest
import typer

from newsgraph.cli import app

ROOT = Path(__file__).parents[1]
MANUAL = "".join(page.read_text(encoding="utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


def commands(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(commands(typer.main.get_command(app)))


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_has_help_is_in_the_manual_and_takes_the_store_that_it_opens(name):
    command = COMMANDS[name]
    assert command.help
    assert f"`{name}" in MANUAL or f"newsgraph {name}" in MANUAL
    if "newsgraph.open(" in inspect.getsource(command.callback) and name != "demo":
        assert any("--store" in parameter.opts for parameter in command.params)
