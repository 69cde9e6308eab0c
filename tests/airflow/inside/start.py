"""Answers each line of standard input, `[function, arguments]`, from host.py."""

import faulthandler
import json
import os
import sys

PATIENCE_SECONDS = 240


def main():
    # Airflow logs to standard output from the moment that it is imported.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    addresses = set()

    def watch(event, arguments):
        if event in ("socket.bind", "socket.connect", "socket.sendto"):
            address = arguments[1][0] if isinstance(arguments[1], tuple) else None
        else:
            address = arguments[0] if event.startswith("socket.get") and arguments else None
        if address is not None:
            addresses.add(address)
            if address not in ("127.0.0.1", "::1"):
                raise PermissionError(f"{address} is not loopback")

    sys.addaudithook(watch)
    faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
    import host

    host.set_up()
    faulthandler.cancel_dump_traceback_later()
    functions = vars(host) | {"addresses": lambda: sorted(addresses)}
    for line in sys.stdin:
        faulthandler.dump_traceback_later(PATIENCE_SECONDS, exit=True)
        function, arguments = json.loads(line)
        print(json.dumps(functions[function](**arguments)), file=answers, flush=True)
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    main()
