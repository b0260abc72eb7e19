"""The checks that every command shares."""

from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperOption

from pandemic_agents.errors import AgentError, ConfigError


class Command(TyperCommand):
    """A command that accepts `--version`, and refuses a flag that is given twice.

    Click would silently keep the last value of a repeated flag. Its classes are annotated as `Any`
    here, since some releases of Typer have their own copies of them.
    """

    def get_params(self, ctx: Any) -> list[Any]:
        version = [flag for flag in ctx.find_root().command.params if flag.name == "version"]
        return [*super().get_params(ctx), *version]

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(args=list(args))
        for flag, times in Counter(given).items():
            if times > 1 and isinstance(flag, TyperOption) and not (flag.multiple or flag.is_flag):
                raise ConfigError(
                    f"{flag.opts[0]} is given {times} times, but it takes one value: keep one"
                )
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        """Run the command, and report a policy's `sys.exit(0)` as an error.

        Our commands end by raising `typer.Exit`, so a `SystemExit` comes from a policy.
        """
        try:
            return super().invoke(ctx)
        except SystemExit as stop:
            if stop.code:
                raise
            raise AgentError("a policy called sys.exit, so the command did not finish") from None
