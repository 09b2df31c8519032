"""A progress bar on the terminal, silent when standard error is not one."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from game.cli.terminal import plain_text_output, unfiltered
from inference.support.printable import printable


@contextmanager
def progress_bar(text: str) -> Iterator[Callable[..., None]]:
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    bar = Progress(
        console=Console(file=unfiltered(sys.stderr)), transient=True, disable=not sys.stderr.isatty()
    )
    # The bar takes over both streams while it shows, so they are filtered again.
    with bar, plain_text_output():
        task = bar.add_task(escape(printable(text)), total=1)
        yield lambda fraction, doing=text: bar.update(
            task, completed=fraction, description=escape(printable(doing))
        )
