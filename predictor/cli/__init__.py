"""The `predictor` command. Each subcommand's module is imported only when it is wanted."""

from importlib import import_module
from typing import Any

import click

from .process import command_context

_COMMANDS = {
    "demo": "demo:demo",
    "suggest": "suggesting:suggest",
    "convert": "suggesting:convert",
    "train": "training:train",
    "score": "scoring:score",
    "eval": "evaluating:evaluate",
    "info": "info:info",
    "import": "exchanging:import_",
    "export": "exchanging:export",
    "mix": "shaping:mix",
    "prune": "shaping:prune",
    "grams": "grams:grams",
    "build": "building:build",
    "config": "config:config",
    "user": "user:user",
    "lsp": "lsp:lsp",
    "ibus": "ibus:ibus",
    "install": "installing:install",
    "uninstall": "installing:uninstall",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module, function = _COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f".{module}", __name__), function)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        with command_context():
            return super().invoke(ctx)


@click.group(
    cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True}
)
@click.version_option(package_name="ngram-predictor", message="predictor %(version)s")
def main() -> None:
    """Suggest pinyin, words and phrases from n-gram models, and train models of your own."""
