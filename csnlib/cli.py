"""The csn command."""

import importlib
import pkgutil
from typing import Any

import click

from csnlib import commands
from csnlib.errors import CsnError


class Commands(click.Group):
    """Turns the user's errors into one-line messages."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on this one, as `csn ... | head` needs.
        except (CsnError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="csnlib")
def main() -> None:
    """Recommendation in coupled social networks."""


for found in pkgutil.iter_modules(commands.__path__):
    module = importlib.import_module(f"{commands.__name__}.{found.name}")
    if hasattr(module, "command"):
        main.add_command(module.command, found.name)
