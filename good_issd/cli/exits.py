"""Turn the failures that a user can mend into one line and an exit status."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from good_issd.errors import InputError


@contextmanager
def plain_errors() -> Iterator[None]:
    try:
        yield
    except (InputError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        sys.exit(130)
