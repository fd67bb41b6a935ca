"""What the command says of an error that has no message of ours."""

import pkgutil

import pytest

from mbtlab.cli import commands, main
from mbtlab.cli.commands import describe
from mbtlab.cli.listing import COMMANDS


def test_each_command_is_listed_under_its_own_name():
    modules = [found.name for found in pkgutil.iter_modules(commands.__path__)]
    assert [command.__name__.rpartition(".")[2] for command in COMMANDS.values()] == list(COMMANDS) == modules


def test_an_unforeseen_error_is_named_only_for_debugging(monkeypatch, capsys):
    monkeypatch.setattr(describe, "run", lambda options: {}["secret"])
    monkeypatch.delenv("MBTLAB_DEBUG", raising=False)
    assert main(["describe", "a.fsm"]) == 2
    assert capsys.readouterr().err == "This is a fault in mbtlab. Set MBTLAB_DEBUG=1 to see where, and report it.\n"
    monkeypatch.setenv("MBTLAB_DEBUG", "1")
    with pytest.raises(KeyError):
        main(["describe", "a.fsm"])
