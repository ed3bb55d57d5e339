"""Joins a match, sends one of its units three cells to the right, and leaves when it is there.

Usage: march.py HOST:PORT
"""

import sys

from tickmarch import Client, EventKind, NoticeKind


def main(address: str) -> None:
    with Client(address, name="Python") as client:
        while True:
            for event in client.poll(wait_s=0.016):
                if event.kind in (EventKind.REJECTED, EventKind.LEFT):
                    sys.exit(event.text)
                player = client.status.player
                own = next((unit for unit in client.units() if unit.player == player), None)
                if own and event.kind == EventKind.SYNCED:
                    client.move([own.id], (own.x + 3, own.y))
                elif own and event.kind == EventKind.NOTICE and event.notice == NoticeKind.ARRIVED:
                    name = client.match.unit_types[own.type].name
                    print(f"{name} {own.id} arrived at {own.x:.0f}, {own.y:.0f}")
                    return


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "localhost")
