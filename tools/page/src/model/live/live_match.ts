import type * as sdk from "tickmarch";

import { Rules } from "../rules.ts";
import { Terrain } from "../terrain.ts";
import { FIXED_WORDS, packedWord } from "../units.ts";
import {
  CELL,
  type Match,
  type PlayerStatus,
  type Sections,
  type Statuses,
  type SyncRequest,
} from "../wire.ts";
import { NavmeshRequests } from "./navmesh_requests.ts";
import { type Reveal, Sight, type SightGrants } from "./sight.ts";
import { Viewshed } from "./viewshed.ts";

const MAX_FOG_SIDE = 512;
// The server recomputes what teams see every fourth tick.
const FOG_TICKS = 2;
// When tens of thousands march, the fog is updated less often, so that it takes at most this share.
const FOG_SHARE_OF_TIME = 0.15;

function describe(match: sdk.Match, serial: number, hasNavmesh: boolean): Match {
  const { width, height, ticksPerSecond, speed, mode, fog, rules, players, starts } = match;
  return {
    ...{ serial, width, height, ticksPerSecond, speed, mode, fog, rules, players, starts },
    map: match.mapName,
    fogStride: Math.ceil(Math.max(width, height) / MAX_FOG_SIDE),
    navmesh: hasNavmesh,
    types: match.unitTypes,
    fields: match.fieldNames,
    playerFields: match.playerFieldNames,
    orders: match.orderNames,
    effects: match.effectNames,
  };
}

function isUsual(status: sdk.UnitStatus, { speed, sight }: sdk.UnitType): boolean {
  const isAsItsType = status.speed === speed && status.sight === sight && status.detection === 0;
  return isAsItsType && !status.cloaked && !status.frozen && !status.stowed && status.openTo === 0;
}

function hasHeights(client: sdk.Client, { width, height }: sdk.Match): boolean {
  for (let y = 0.5; y < height; ++y) {
    for (let x = 0.5; x < width; ++x) if (client.groundHeight(x, y) !== 0) return true;
  }
  return false;
}

/**
 * Makes a live match's terrain, fog, units and navmesh from the SDK's state, in the form that the
 * bridge gives them for a replay. It lasts through a lost connection.
 */
export class LiveMatch {
  readonly match: Match;
  /** The time, and the players' fields and status, of the last sample. */
  tick = 0;
  playerFields: number[][] = [];
  playerStatus: PlayerStatus[] = [];
  private readonly elevations: Uint8Array;
  private readonly heightAt: ((x: number, y: number) => number) | undefined;
  private readonly navmesh: NavmeshRequests | undefined;
  /** Undefined after the SDK's has changed. */
  private terrain: Terrain | undefined;
  private sight: Sight | undefined;
  private sightTick = 0;
  private sightDueAt = 0;

  /** Only `tickmarch play` can bake a navmesh. Elsewhere the debug view offers the grid. */
  constructor(
    private readonly client: sdk.Client,
    match: sdk.Match,
    serial: number,
    canBake: boolean,
  ) {
    this.match = describe(match, serial, match.navmesh && canBake);
    this.elevations = new Rules(match.rules).elevations;
    const isLevel = match.fog && match.navmesh && hasHeights(client, match);
    this.heightAt = isLevel ? (x, y) => client.groundHeight(x, y) : undefined;
    this.navmesh = this.match.navmesh ? new NavmeshRequests(this.match) : undefined;
  }

  /** Makes the next sample include the terrain and the fog. */
  refresh(): void {
    this.terrain = this.sight = undefined;
  }

  /** While the connection is lost there is nothing new, and the page keeps what it has. */
  sample(request: SyncRequest, reveals: Reveal[]): Sections {
    const { client, match } = this,
      sections: Sections = {};
    if (!client.synced) return sections;
    if (!this.terrain) {
      this.terrain = new Terrain(match.width, match.height, client.terrain.slice());
      sections.terrain = this.terrain.cells;
    }
    this.tick = client.renderTick;
    this.playerFields = match.players.map((_, index) => [...client.playerFields(index + 1)]);
    this.playerStatus = match.players.map((_, index) => client.playerStatus(index + 1));
    const units = client.smoothUnits(this.tick),
      statuses = new Map((sections.statuses = this.statusesOf(units))),
      spectates = client.player === 0,
      team = spectates ? (request.team ?? 0) : client.team,
      member = match.players.findIndex((player) => player.team === team);
    const grants = {
        statuses,
        reveals,
        sightFrom: member < 0 ? 0 : this.playerStatus[member].sightFrom,
      },
      fog = this.updateSight(this.terrain, units, grants, match.fog ? team : 0);
    if (fog) sections.fog = fog;
    sections.units = this.rowsOf(units, spectates ? this.sight : undefined);
    if (this.navmesh && request.meshType !== undefined) {
      sections.mesh = this.navmesh.latest(request.meshType, this.terrain, units, statuses);
    }
    return sections;
  }

  /** Returns the fog if it may have changed. Team 0 sees all. */
  private updateSight(terrain: Terrain, units: sdk.Units, grants: SightGrants, team: number) {
    if (team === 0) {
      this.sight = undefined;
      return new Uint8Array();
    }
    const started = performance.now();
    if (this.sight?.team !== team) {
      const viewshed = new Viewshed(terrain, this.elevations, this.heightAt);
      this.sight = new Sight(this.match, viewshed, team, this.client.player === 0);
    } else if (Math.abs(this.tick - this.sightTick) < FOG_TICKS || started < this.sightDueAt) {
      return undefined;
    }
    this.sightTick = this.tick;
    this.sight.update(units, grants);
    this.sightDueAt = started + (performance.now() - started) / FOG_SHARE_OF_TIME;
    return this.sight.mask();
  }

  private statusesOf({ count, id, type }: sdk.Units): Statuses {
    const statuses: Statuses = [];
    for (let index = 0; index < count; ++index) {
      const status = this.client.unitStatus(id[index]);
      if (status && !isUsual(status, this.match.types[type[index]]))
        statuses.push([id[index], status]);
    }
    return statuses;
  }

  private rowsOf(units: sdk.Units, sight: Sight | undefined): Int32Array {
    const width = FIXED_WORDS + this.match.fields.length,
      rows = new Int32Array(units.count * width);
    let row = 0;
    for (let index = 0; index < units.count; ++index) {
      if (sight?.shows(units, index) === false) continue;
      rows[row] = units.id[index];
      rows[row + 1] = Math.round(units.x[index] * CELL);
      rows[row + 2] = Math.round(units.y[index] * CELL);
      rows[row + 3] = packedWord(units.player[index], units.type[index], units.facing[index]);
      if (width > FIXED_WORDS) rows.set(this.client.fields(units.id[index]), row + FIXED_WORDS);
      row += width;
    }
    return rows.subarray(0, row);
  }
}
