// The state that the page takes in. For a replay it comes from the bridge, as tools/bridge/sync.h
// describes; for a live match, live/ makes it from the SDK's.
import type {
  Chat,
  Effect,
  Lobby,
  Player,
  PlayerStatus,
  Request,
  RequestKind,
  Seat,
  UnitStatus,
  UnitType,
} from "tickmarch";

import type { Point } from "./geometry.ts";

export type { Chat, Effect, Lobby, Player, PlayerStatus, Seat, UnitStatus, UnitType };

/** Binary sections hold lengths in 1/1024 of a cell. JSON holds them in cells. */
export const CELL = 1024;
export const NEUTRAL = 255;

/** For sets of teams, players or upgrades. */
export const hasBit = (set: number, bit: number): boolean => bit < 32 && ((set >>> bit) & 1) === 1;

/** What serves the page: `serve --web`, `play` or `replay view`. */
export interface Program {
  kind: "server" | "relay" | "replay";
  /** Whether it shows the replays of finished matches. */
  replays: boolean;
}

export interface Match {
  serial: number;
  map: string;
  width: number;
  height: number;
  ticksPerSecond: number;
  speed: number;
  mode: string;
  fog: boolean;
  fogStride: number;
  navmesh: boolean;
  types: UnitType[];
  fields: string[];
  playerFields: string[];
  orders: string[];
  effects: string[];
  players: Player[];
  starts: Point[];
  /** JSON; it may be empty. */
  rules: string;
}

export interface Status {
  state: "connecting" | "joined" | "reconnecting" | "closed";
  player: number;
  team: number;
  /** Why the client left: the cause by name, such as "serverClosed", and in words. */
  cause: string | null;
  left: string;
  /** While reconnecting, for how much longer the seat is held. */
  secondsToRejoin: number;
  endTick: number | null;
  /** Where the finished match can be watched. */
  replayUrl: string | null;
  /** JSON, or plain words if the match was stopped. */
  result: string | null;
}

export interface Notice {
  kind: "notice";
  name: string;
  /** True for a notice that the game mode defines. */
  own: boolean;
  units: number[];
}

export interface Inspection {
  tick: number;
  queueDepth: number;
  oldestWait: number;
  tickMicroseconds: number;
  unit: number;
  pathState: string;
  moveState: string;
  corners: Point[];
  route: Point[];
}

/**
 * A square of cells, by its top left one, with standing units or one army's passage. `fill` is in
 * 256ths. Standing units have no direction.
 */
export type TrafficTile = [
  x: number,
  y: number,
  side: number,
  fill: number,
  forwardX: number,
  forwardY: number,
  firstTick: number,
];

export interface Traffic {
  /** True if tiles far from the middle of the view may have been left out. */
  truncated: boolean;
  tiles: TrafficTile[];
}

/** What changes on every tick. `news` and `effects` have those since the request's `newsFrom`. */
export interface Frame {
  tick: number;
  /** A row for each player, from player 1. It is empty if hidden from the viewer. */
  playerFields: number[][];
  /** One for each player, from player 1. It is all 0 if hidden from the viewer. */
  playerStatus: PlayerStatus[];
  news: Notice[];
  effects: Effect[];
  newsEnd: number;
  inspection: Inspection | null;
  link?: { roundTripMs: number; loss: number; sent: number; received: number };
  /** Why a replay's inspection has no route or queue figures, which need re-simulation. */
  shortfall?: string;
}

/** One sample of the match's history, for the graphs and the timeline. */
export interface Moment {
  tick: number;
  playerFields: number[][];
  /** How many units were lost since the moment before. */
  removed: number;
}

export interface Replay {
  /** The last tick that can be shown, and that of the match, which is later if its end is lost. */
  lastTick: number;
  endTick: number;
  /** Null if the file is cut short. */
  result: string | null;
  /** The ticks that are lost to damage, in order. */
  missing: [first: number, last: number][];
  moments: Moment[];
  marks: { tick: number; kind: string; player: number }[];
}

/** Each unit whose status is not the usual one of its type, by id. */
export type Statuses = [unit: number, status: UnitStatus][];

/** A sync response. It holds only the sections that changed since the last one. */
export interface Sections {
  status?: Status;
  lobby?: Lobby;
  chat?: Chat[];
  replay?: Replay;
  match?: Match;
  frame?: Frame;
  terrain?: Uint8Array;
  fog?: Uint8Array;
  units?: Int32Array;
  statuses?: Statuses;
  mesh?: Int32Array;
  traffic?: Traffic;
}

/** The fields are explained in tools/bridge/sync.h. */
export interface SyncRequest {
  newsFrom?: number;
  tick?: number;
  team?: number;
  camera?: { x: number; y: number; width: number; height: number };
  debug?: boolean;
  unit?: number | undefined;
  meshType?: number | undefined;
  traffic?: boolean;
}

export type LobbyRequest = Request & { kind: Exclude<RequestKind, "inspect"> };
