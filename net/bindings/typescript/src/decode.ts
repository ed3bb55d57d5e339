// Turns the server's tables into plain values. FlatBuffers has no verifier in JavaScript, where a
// read out of bounds is harmless; so this checks each count that decides work or memory.
import { ByteBuffer } from "flatbuffers";

import {
  CELL,
  expect,
  KEY_BYTES,
  MAX_FIELDS,
  MAX_MAP_SIDE,
  MAX_PLAYERS,
  NO_UNIT,
  TICKET_BYTES,
} from "./protocol.ts";
import type { Area, Chat, Inspection, Lobby, Match, PlayerStatus, Point } from "./types.ts";
import * as wire from "./wire.ts";

const MAX_KINDS = 256; // of units, and of a mode's orders, notices and effects
const MAX_CHOICES = 16;
const MAX_OPTIONS = 64;
const MAX_LINKS = 1024;
const MAX_ROUTE_POINTS = 1024;
const MAX_TRAFFIC_TILES = 2048;
const PHASES = ["lobby", "countdown", "starting", "playing", "paused", "over"] as const;
const OCCUPANTS = ["nobody", "client", "bot"] as const;
const CHANNELS = ["all", "team", "spectators", "server"] as const;

function list<Item>(length: number, limit: number, at: (index: number) => Item | null): Item[] {
  expect(length >= 0 && length <= limit, "a list is too long");
  return Array.from({ length }, (_, index) => present(at(index)));
}

export function present<Value>(value: Value | null): Value {
  expect(value !== null, "a required field is missing");
  return value;
}

function readPoint(point: wire.Point): Point {
  return { x: point.x() / CELL, y: point.y() / CELL, height: point.height() / CELL };
}

export function readArea(table: wire.Area | null): Area {
  const area = present(table);
  return { x: area.x(), y: area.y(), width: area.width(), height: area.height() };
}

export function openMessage(bytes: Uint8Array): wire.Message {
  return wire.Message.getSizePrefixedRootAsMessage(new ByteBuffer(bytes));
}

/** Points `table` at the message's body, which must be of its type. */
export function bodyOf<Table extends wire.Terrain | object>(
  message: wire.Message,
  table: Table,
): Table {
  return present(message.body(table as wire.Terrain) as Table | null);
}

/** The seat's ticket and the server's key in base64, as the other SDKs give them. */
export function readTicket(welcome: wire.Welcome): string {
  const ticket = present(welcome.ticketArray()),
    key = present(welcome.serverKeyArray());
  expect(ticket.length === TICKET_BYTES && key.length === KEY_BYTES, "the ticket is malformed");
  return btoa(String.fromCharCode(...ticket, ...key));
}

export function readMatch(start: wire.MatchStart): Match {
  const within = (value: number, high: number) => {
    expect(value >= 1 && value <= high, "the match's size or speed is out of range");
    return value;
  };
  return {
    mapName: start.mapName() ?? "",
    width: within(start.width(), MAX_MAP_SIDE),
    height: within(start.height(), MAX_MAP_SIDE),
    mode: start.mode() ?? "",
    ticksPerSecond: within(start.ticksPerSecond(), 1000),
    speed: within(start.speed(), 100),
    fog: start.fog(),
    navmesh: start.navmesh(),
    rules: start.rules() ?? "",
    unitTypes: list(start.unitTypesLength(), MAX_KINDS, (at) => start.unitTypes(at)).map(
      (type) => ({
        name: type.name() ?? "",
        radius: type.radius() / CELL,
        speed: type.speed() / CELL,
        sight: type.sight() / CELL,
        size: type.size(),
        sizeY: type.sizeY() > 0 ? type.sizeY() : type.size(),
        flies: type.flies(),
        gate: type.gate(),
      }),
    ),
    fieldNames: list(start.fieldNamesLength(), MAX_FIELDS, (at) => start.fieldNames(at)),
    unitIdFields: start.unitIdFields(),
    playerFieldNames: list(start.playerFieldNamesLength(), MAX_FIELDS, (at) =>
      start.playerFieldNames(at),
    ),
    orderNames: list(start.orderNamesLength(), MAX_KINDS, (at) => start.orderNames(at)),
    noticeNames: list(start.noticeNamesLength(), MAX_KINDS, (at) => start.noticeNames(at)),
    effectNames: list(start.effectNamesLength(), MAX_KINDS, (at) => start.effectNames(at)),
    players: list(start.playersLength(), MAX_PLAYERS, (at) => start.players(at)).map((player) => ({
      name: player.name() ?? "",
      team: player.team(),
      bot: player.bot(),
      seatless: player.seatless(),
    })),
    starts: list(start.startsLength(), MAX_PLAYERS, (at) => start.starts(at)).map(readPoint),
    links: list(start.linksLength(), MAX_LINKS, (at) => start.links(at)).map((link) => ({
      from: readPoint(present(link.from())),
      to: readPoint(present(link.to())),
      cost: link.cost(),
    })),
  };
}

export function readPlayerFields(fields: wire.PlayerFields): number[] {
  return list(fields.valuesLength(), MAX_FIELDS, (at) => fields.values(at));
}

export function readPlayerStatus(status: wire.PlayerStatus): PlayerStatus {
  return { allies: status.allies(), sightFrom: status.sightFrom(), controls: status.controls() };
}

export function readLobby(lobby: wire.Lobby): Lobby {
  const seats = list(lobby.seatsLength(), MAX_PLAYERS, (at) => lobby.seats(at));
  expect(Math.max(lobby.player(), lobby.pausedBy()) <= seats.length, "a player has no seat");
  const choices = list(lobby.choicesLength(), MAX_CHOICES, (at) => lobby.choices(at)).map(
    (choice) => ({
      name: choice.name() ?? "",
      options: list(choice.optionsLength(), MAX_OPTIONS, (at) => choice.options(at)),
    }),
  );
  const picksOf = (seat: wire.LobbySeat) => {
    const picks = list(seat.picksLength(), MAX_CHOICES, (at) => seat.picks(at));
    const isListed = (pick: number, at: number) => pick < choices[at].options.length;
    expect(picks.length === choices.length && picks.every(isListed), "a pick is not listed");
    return picks;
  };
  return {
    match: lobby.match() ?? "",
    mode: lobby.mode() ?? "",
    mapName: lobby.mapName() ?? "",
    phase: PHASES.at(lobby.phase()) ?? "starting",
    seats: seats.map((seat) => ({
      occupant: OCCUPANTS.at(seat.occupant()) ?? "client",
      name: seat.name() ?? "",
      team: seat.team(),
      ready: seat.ready(),
      connected: seat.connected(),
      botPlaying: seat.botPlaying(),
      pausesLeft: seat.pausesLeft(),
      out: seat.out(),
      picks: picksOf(seat),
    })),
    spectators: lobby.spectators(),
    remainingMs: lobby.remainingMs(),
    pausedBy: lobby.pausedBy(),
    mayResume: lobby.mayResume(),
    spectatorDelaySeconds: lobby.spectatorDelayS(),
    debug: lobby.debug(),
    awaited: list(lobby.awaitedLength(), MAX_PLAYERS, (at) => lobby.awaited(at)),
    replay: lobby.replay() ?? "",
    choices,
    coOp: lobby.coOp(),
  };
}

export function readChat(chat: wire.Chat): Chat {
  return {
    tick: chat.tick(),
    channel: CHANNELS.at(chat.channel()) ?? "all",
    player: chat.player(),
    name: chat.name() ?? "",
    text: chat.text() ?? "",
  };
}

export function readInspection(table: wire.Inspection): Inspection {
  return {
    tick: table.tick(),
    queueDepth: table.queueDepth(),
    oldestWaitTicks: table.oldestWaitTicks(),
    tickMicroseconds: table.tickUs(),
    unit: table.unit() === NO_UNIT ? undefined : table.unit(),
    pathState: table.pathState() ?? "",
    moveState: table.moveState() ?? "",
    corners: list(table.cornersLength(), 2, (at) => table.corners(at)).map(readPoint),
    route: list(table.routeLength(), MAX_ROUTE_POINTS, (at) => table.route(at)).map(readPoint),
    traffic: list(table.trafficLength(), MAX_TRAFFIC_TILES, (at) => table.traffic(at)).map(
      (tile) => ({
        x: tile.x(),
        y: tile.y(),
        side: tile.side(),
        fill: tile.fill(),
        forwardX: tile.forwardX(),
        forwardY: tile.forwardY(),
        firstTick: tile.firstTick(),
      }),
    ),
  };
}
