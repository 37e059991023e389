"""The `retecs` command, which here can also run agents in Python."""

import signal
import sys

from retecs import _native
from retecs._host import Host


def main() -> None:
    # Python would act on these only after the command. Each finished run is stored already.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    with Host() as host:
        sys.exit(_native.main(["retecs", *sys.argv[1:]], host))


if __name__ == "__main__":
    main()
