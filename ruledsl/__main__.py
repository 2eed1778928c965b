"""The `ruledsl` program."""

import gc

# A command makes its modules and rules once and keeps them, so collecting as often as usual would only delay its start.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000


def run() -> None:
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from ruledsl.cli.main import main

    try:
        main()
    finally:
        gc.freeze()  # or Python looks through them all as it exits


if __name__ == "__main__":
    run()
