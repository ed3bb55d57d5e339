// The protocol's numbers and limits, as in net/types.h. docs/protocol.md explains them.
import type { Cause, RequestKind } from "./types.ts";

export const VERSION = 1;
/** The wire's distances are in this many parts of a cell. */
export const CELL = 1024;
export const SLOT_BITS = 20;
export const NO_UNIT = 0xffff_ffff;
export const FIRST_OWN_KIND = 1024;
export const MAX_UNITS = 1 << 18;
export const MAX_MAP_SIDE = 4096;
export const MAX_PLAYERS = 16;
export const MAX_FIELDS = 32;
export const TICKET_BYTES = 16;
export const KEY_BYTES = 32;

// These list names in the order of their numbers.
export const ORDERS = ["move", "stop", "hold", "patrol", "follow", "formation", "surrender"];
export const NOTICES = ["arrived", "gave_up", "removed"];
export const EFFECTS = ["reveal"];
export const REQUESTS: RequestKind[] = [
  "ready",
  "unready",
  "setTeam",
  "takeSeat",
  "addBot",
  "removeBot",
  "pause",
  "resume",
  "chatToAll",
  "chatToTeam",
  "inspect",
  "choose",
];
/** Each cause, with the words for it when the server gives none. */
export const CAUSES: Record<Cause, string> = {
  other: "disconnected",
  quit: "quit",
  timedOut: "timed out",
  matchEnded: "match ended",
  serverClosed: "server closed",
  kicked: "kicked",
  full: "server full",
  wrongPassword: "wrong password",
  banned: "banned",
  wrongVersion: "wrong version",
  tokenExpired: "expired token",
  tokenInvalid: "the token was used before, or is for another address",
  tokenRequired: "this server needs a connect token",
  tooManyTries: "too many wrong passwords; try again later",
  wrongServerKey: "the server's key is not the pinned one",
  seatLost: "the seat is no longer held",
  replaced: "another client took over the seat",
  protocolError: "protocol error",
};

export function causeOf(number: number): Cause {
  return (Object.keys(CAUSES) as Cause[]).at(number) ?? "other";
}

/** Names a kind of notice or effect, which is the engine's or else the mode's `own`. */
export function nameOfKind(kind: number, builtIn: string[], ownNames: string[]) {
  const own = kind >= FIRST_OWN_KIND,
    name = own ? ownNames.at(kind - FIRST_OWN_KIND) : builtIn.at(kind);
  return name === undefined ? undefined : { name, own };
}

export const slotOf = (unit: number): number => unit & ((1 << SLOT_BITS) - 1);

/** Checks what the server sent. The connection turns the error into the cause "protocolError". */
export function expect(holds: unknown, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}

/** Zigzag coding maps 0, -1, 1, -2... to 0, 1, 2, 3..., so that small negative numbers stay short. */
export const zigzag = (value: number): number => ((value << 1) ^ (value >> 31)) >>> 0;
export const unzigzag = (code: number): number => (code >>> 1) ^ -(code & 1);
