// Writes what a client sends. Each function throws a RangeError for what the protocol cannot carry.
import { Builder } from "flatbuffers";

import { packIds } from "./id_list.ts";
import {
  CELL,
  KEY_BYTES,
  MAX_UNITS,
  NO_UNIT,
  REQUESTS,
  TICKET_BYTES,
  VERSION,
} from "./protocol.ts";
import type { Area, ClientOptions, Order, Point, Request } from "./types.ts";
import * as wire from "./wire.ts";

const MAX_NAME_BYTES = 64;
const MAX_CHAT_BYTES = 256;
// What a SocketRequest of 4,096 bytes has room for.
const MAX_PASSWORD_BYTES = 4000;
const MAX_ORDER_DATA_BYTES = 4096;
const TOKEN_BYTES = 2048;
const MAX_INT = 2 ** 31 - 1;

function whole(what: string, value: number, low: number, high: number): number {
  if (Number.isInteger(value) && value >= low && value <= high) return value;
  throw new RangeError(`${what} must be a whole number from ${low} to ${high}, not ${value}`);
}

function distance(what: string, cells: number): number {
  const parts = Math.round(cells * CELL);
  if (Math.abs(parts) <= MAX_INT) return parts;
  throw new RangeError(`${what} must be a number of cells, not ${cells}`);
}

function text(out: Builder, what: string, value: string | undefined, maxBytes: number): number {
  const bytes = new TextEncoder().encode(value);
  if (bytes.length > maxBytes) throw new RangeError(`${what} has at most ${maxBytes} bytes`);
  return out.createString(bytes);
}

function fromBase64(what: string, encoded: string, size: number): Uint8Array {
  try {
    const plain = atob(encoded.replaceAll("-", "+").replaceAll("_", "/"));
    if (plain.length === size) return Uint8Array.from(plain, (byte) => byte.charCodeAt(0));
  } catch {
    // The error below says more than atob's.
  }
  throw new RangeError(`${what} is not ${size} bytes in base64`);
}

function area(out: Builder, { x, y, width, height }: Area): number {
  for (const side of [x, y, width, height]) whole("an area's side", side, -MAX_INT, MAX_INT);
  return wire.Area.createArea(out, x, y, width, height);
}

function message(type: wire.Body, write: (out: Builder) => number): Uint8Array {
  const out = new Builder(256);
  out.finishSizePrefixed(wire.Message.createMessage(out, type, write(out)));
  return out.asUint8Array();
}

/** It carries the ticket if there is one, or else the token, or else the password. */
export function encodeSocketRequest({ ticket, token, password }: ClientOptions): Uint8Array {
  const out = new Builder(256);
  let [passwordAt, tokenAt, ticketAt, keyAt] = [0, 0, 0, 0];
  if (ticket) {
    const bytes = fromBase64("the ticket", ticket, TICKET_BYTES + KEY_BYTES);
    ticketAt = out.createByteVector(bytes.subarray(0, TICKET_BYTES));
    keyAt = out.createByteVector(bytes.subarray(TICKET_BYTES));
  } else if (token) {
    tokenAt = out.createByteVector(fromBase64("the token", token, TOKEN_BYTES));
  } else if (password) {
    passwordAt = text(out, "a password", password, MAX_PASSWORD_BYTES);
  }
  out.finish(
    wire.SocketRequest.createSocketRequest(out, VERSION, passwordAt, tokenAt, ticketAt, keyAt),
  );
  return out.asUint8Array();
}

export function encodeHello(options: ClientOptions, firstUnanswered: bigint | null): Uint8Array {
  return message(wire.Body.Hello, (out) => {
    // The code from flatc 2.0 would leave out an optional number that is 0.
    out.forceDefaults(true);
    const { Hello } = wire,
      name = text(out, "a name", options.name, MAX_NAME_BYTES),
      match = text(out, "a match's name", options.match, MAX_NAME_BYTES);
    Hello.startHello(out);
    Hello.addVersion(out, VERSION);
    Hello.addName(out, name);
    Hello.addSpectate(out, options.spectate ?? false);
    Hello.addMatch(out, match);
    if (firstUnanswered !== null) Hello.addFirstUnanswered(out, firstUnanswered);
    Hello.addConfirmsTeams(out, options.confirmsTeams ?? false);
    return Hello.endHello(out);
  });
}

/** Checks and copies an order now. The result writes it, once its number is known. */
export function prepareOrder(
  order: Order & { kind: number; to: Point },
): (number: bigint) => Uint8Array {
  const { units = [], data = [], facing = { x: 0, y: 0 }, queued = false } = order;
  if (units.length > MAX_UNITS) throw new RangeError(`an order names at most ${MAX_UNITS} units`);
  if (data.length > MAX_ORDER_DATA_BYTES) {
    throw new RangeError(`an order carries at most ${MAX_ORDER_DATA_BYTES} bytes`);
  }
  const kind = whole("an order's kind", order.kind, 0, 0xffff),
    ids = packIds(Uint32Array.from(units, (id) => whole("a unit's id", id, 0, NO_UNIT))),
    bytes = Uint8Array.from(data, (byte) => whole("a byte of data", byte, 0, 255)),
    target = whole("the target", order.target ?? NO_UNIT, 0, NO_UNIT),
    [x, y, height] = [order.to.x, order.to.y, order.to.height].map((at) => distance("`to`", at)),
    [facingX, facingY] = [facing.x, facing.y].map((part) => distance("`facing`", part));
  return (number) =>
    message(wire.Body.Order, (out) => {
      const { Order } = wire,
        idsAt = out.createByteVector(ids),
        dataAt = bytes.length > 0 ? out.createByteVector(bytes) : 0;
      Order.startOrder(out);
      Order.addNumber(out, number);
      Order.addKind(out, kind);
      Order.addQueued(out, queued);
      Order.addUnits(out, idsAt);
      Order.addTo(out, wire.Point.createPoint(out, x, y, height));
      Order.addTarget(out, target);
      Order.addFacingX(out, facingX);
      Order.addFacingY(out, facingY);
      Order.addData(out, dataAt);
      return Order.endOrder(out);
    });
}

export function encodeRequest(request: Request): Uint8Array {
  const kind = REQUESTS.indexOf(request.kind);
  if (kind < 0) throw new RangeError(`there is no request "${request.kind}"`);
  return message(wire.Body.Request, (out) => {
    const { Request } = wire,
      textAt = text(
        out,
        request.kind === "choose" ? "a choice" : "a line of chat",
        request.text,
        MAX_CHAT_BYTES,
      );
    Request.startRequest(out);
    Request.addKind(out, kind);
    Request.addSeat(out, whole("the seat", request.seat ?? 0, 0, 255));
    Request.addTeam(out, whole("the team", request.team ?? 0, 0, 255));
    Request.addText(out, textAt);
    Request.addUnit(out, whole("a unit's id", request.unit ?? NO_UNIT, 0, NO_UNIT));
    if (request.traffic) Request.addTraffic(out, area(out, request.traffic));
    return Request.endRequest(out);
  });
}

export function encodeCamera(camera: Area): Uint8Array {
  return message(wire.Body.Camera, (out) => wire.Camera.createCamera(out, area(out, camera)));
}
