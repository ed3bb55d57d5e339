import {
  bodyOf,
  readChat,
  readInspection,
  readLobby,
  readMatch,
  readPlayerFields,
  readPlayerStatus,
} from "./decode.ts";
import { EffectReader } from "./effect_reader.ts";
import type { Emitter } from "./emitter.ts";
import { GroundReplica } from "./ground_replica.ts";
import { unpackIds } from "./id_list.ts";
import { PlayoutClock } from "./playout_clock.ts";
import { expect, nameOfKind, NOTICES, REQUESTS } from "./protocol.ts";
import type { UnitPacket } from "./reliable_endpoint.ts";
import type { Lobby, Match, PlayerStatus } from "./types.ts";
import { UnitReplica } from "./unit_replica.ts";
import * as wire from "./wire.ts";

/**
 * The client's copy of its match: the lobby, the ground, the units and the time. It applies what the
 * server sends, and emits an event for each change. The connection is left to the Client.
 */
export class MatchReplica {
  player = 0;
  team = 0;
  lobby: Lobby | undefined;
  match: Match | undefined;
  ground = new GroundReplica(0, 0);
  units = new UnitReplica({ unitTypes: [], fieldNames: [], ticksPerSecond: 0 });
  clock = new PlayoutClock(0, 0, 0);
  readonly playerFields = new Map<number, number[]>();
  readonly playerStatus = new Map<number, PlayerStatus>();
  synced = false;
  private effects = new EffectReader([], this.units);
  /** Packets up to this number may hold the units of another match. */
  private startsAfter = Infinity;

  constructor(private readonly events: Emitter) {}

  /** Throws for what breaks the protocol, and skips a message of an unknown type. */
  apply(now: number, message: wire.Message, newestPacket: number): void {
    const { Body } = wire,
      { events } = this;
    switch (message.bodyType()) {
      case Body.Lobby:
        return this.takeLobby(bodyOf(message, new wire.Lobby()));
      case Body.MatchStart:
        this.startsAfter = newestPacket;
        return this.startMatch(now, bodyOf(message, new wire.MatchStart()));
      case Body.Terrain: {
        const area = this.ground.applyTerrain(bodyOf(message, new wire.Terrain()));
        if (this.synced) events.emit("terrainChanged", area);
        return;
      }
      case Body.Heights:
        return this.ground.applyHeights(bodyOf(message, new wire.Heights()));
      case Body.Synced:
        expect(this.match, "the match has not started");
        this.synced = true;
        return events.emit("synced", this.match);
      case Body.PlayerFields: {
        const fields = bodyOf(message, new wire.PlayerFields());
        this.playerFields.set(fields.player(), readPlayerFields(fields));
        return;
      }
      case Body.PlayerStatus: {
        const status = bodyOf(message, new wire.PlayerStatus());
        this.playerStatus.set(status.player(), readPlayerStatus(status));
        return;
      }
      case Body.Notice:
        return this.takeNotice(bodyOf(message, new wire.Notice()));
      case Body.MatchEnd: {
        const end = bodyOf(message, new wire.MatchEnd());
        this.clock.stopAt(end.tick());
        return events.emit("matchEnded", { tick: end.tick(), result: end.result() ?? "" });
      }
      case Body.Chat:
        return events.emit("chat", readChat(bodyOf(message, new wire.Chat())));
      case Body.Refusal: {
        const refusal = bodyOf(message, new wire.Refusal()),
          request = REQUESTS.at(refusal.kind());
        if (request) events.emit("refused", { request, reason: refusal.reason() ?? "" });
        return;
      }
      case Body.Inspection:
        return events.emit("inspected", readInspection(bodyOf(message, new wire.Inspection())));
      default:
        return;
    }
  }

  applyUnits(now: number, { number, tick, units, more }: UnitPacket): void {
    if (tick === null || number <= this.startsAfter) return;
    if (units) {
      this.units.apply(units, tick, this.clock.drawn);
      const effects = this.effects.read(units, tick);
      if (effects.length > 0) this.events.emit("effects", effects);
    }
    if (!more) this.clock.observe(now, tick);
  }

  /** The state stays readable, but takes no units until the server starts the match again. */
  disconnect(): void {
    this.startsAfter = Infinity;
    this.synced = false;
  }

  private takeLobby(table: wire.Lobby): void {
    this.lobby = readLobby(table);
    [this.player, this.team] = [table.player(), table.team()];
    this.clock.pause(this.lobby.phase === "paused");
    this.events.emit("lobbyChanged", this.lobby);
  }

  private startMatch(now: number, start: wire.MatchStart): void {
    const match = (this.match = readMatch(start));
    this.ground = new GroundReplica(match.width, match.height);
    this.units = new UnitReplica(match);
    this.effects = new EffectReader(match.effectNames, this.units);
    this.playerFields.clear();
    this.playerStatus.clear();
    this.clock = new PlayoutClock(now, start.tick(), match.ticksPerSecond * match.speed);
    this.clock.pause(this.lobby?.phase === "paused");
    this.synced = false;
    this.events.emit("matchStarted", match);
  }

  private takeNotice(notice: wire.Notice): void {
    const kind = nameOfKind(notice.kind(), NOTICES, this.match?.noticeNames ?? []);
    if (!kind) return;
    const units = unpackIds(notice.unitsArray() ?? new Uint8Array());
    this.events.emit("notice", { ...kind, tick: notice.tick(), units });
  }
}
