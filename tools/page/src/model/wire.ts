// What the page and the bridge tell each other. tools/bridge/sync.h is the other end.
import type { Point } from "./geometry.ts";

/** Binary sections have lengths in this fraction of a cell, and JSON has them in cells. */
export const CELL = 1024;
export const NEUTRAL = 255;

export interface Weapon {
  range: number;
  splash: number;
  /** Of its projectile; 0 hits at once. */
  speed: number;
  seconds: number;
  damage: [type: string, amount: number][];
}

export interface Traits {
  health: number;
  armour: number;
  cost: number;
  seconds: number;
  supply: number;
  houses: number;
  makes: string[];
  needs: string[];
  carries: number;
  depot: boolean;
  gold: number;
  /** The symbols of the ground that it can stand on. */
  ground: string;
  weapon: Weapon | null;
}

export interface UnitType {
  name: string;
  radius: number;
  speed: number;
  /** Above 0, it is a structure of so many cells a side. */
  size: number;
  flies: boolean;
  traits: Traits | null;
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
  players: { name: string; team: number; bot: boolean }[];
  starts: Point[];
}

export interface Status {
  state: "connecting" | "joined" | "reconnecting" | "closed";
  player: number;
  team: number;
  left: string;
  /** JSON, or plain words if the match was stopped. */
  result: string | null;
}

export interface Seat {
  taken: boolean;
  bot: boolean;
  name: string;
  team: number;
  ready: boolean;
  connected: boolean;
  pausesLeft: number;
}

export interface Lobby {
  match: string;
  mode: string;
  map: string;
  phase: "lobby" | "countdown" | "starting" | "playing" | "paused" | "over";
  seats: Seat[];
  spectators: number;
  remainingMs: number;
  pausedBy: number;
  mayResume: boolean;
  delaySeconds: number;
  debug: boolean;
}

export interface Chat {
  tick: number;
  channel: "all" | "team" | "spectators" | "server";
  player: number;
  name: string;
  text: string;
}

export interface Notice {
  kind: "notice";
  name: string;
  /** It is one of the mode's. */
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

export interface Frame {
  tick: number;
  /** Player 1's first; empty where the viewer may not know them. */
  playerFields: number[][];
  news: (Notice | { kind: "rejected"; text: string })[];
  newsEnd: number;
  inspection: Inspection | null;
  link?: { roundTripMs: number; loss: number; sent: number; received: number };
  /** Why a replay's inspection lacks what only simulating can tell. */
  shortfall?: string;
}

export interface Moment {
  tick: number;
  playerFields: number[][];
  /** How many units were lost since the moment before. */
  removed: number;
}

export interface Replay {
  lastTick: number;
  result: string;
  damage: string[];
  moments: Moment[];
  marks: { tick: number; kind: string; player: number }[];
}

/** Each is there only if it has changed. */
export interface Sections {
  status?: Status;
  lobby?: Lobby;
  chat?: Chat[];
  replay?: Replay;
  match?: Match | null;
  frame?: Frame;
  terrain?: Uint8Array;
  fog?: Uint8Array;
  units?: Int32Array;
  mesh?: Int32Array;
}

export interface SyncRequest {
  newsFrom?: number;
  tick?: number;
  team?: number;
  camera?: { x: number; y: number; width: number; height: number };
  debug?: boolean;
  unit?: number | undefined;
  meshType?: number | undefined;
}

export interface LobbyRequest {
  kind:
    | "ready"
    | "unready"
    | "setTeam"
    | "takeSeat"
    | "addBot"
    | "removeBot"
    | "pause"
    | "resume"
    | "chatToAll"
    | "chatToTeam";
  seat?: number;
  team?: number;
  text?: string;
}
