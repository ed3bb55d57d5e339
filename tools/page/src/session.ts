// The page's whole state, and how each sync response changes it.
import type { Order } from "tickmarch";

import { Effects } from "./draw/effects.ts";
import { Fog } from "./draw/fog.ts";
import { Minimap } from "./draw/minimap.ts";
import { UnitSkins } from "./draw/unit_skins.ts";
import { Camera } from "./input/camera.ts";
import { Controls } from "./input/controls.ts";
import { Backend, type Source } from "./model/backend.ts";
import { isStructure } from "./model/catalog.ts";
import { Game } from "./model/game.ts";
import { clamp } from "./model/geometry.ts";
import { pageUrl } from "./model/live/player.ts";
import { Playhead } from "./model/playhead.ts";
import { Terrain } from "./model/terrain.ts";
import type {
  SyncRequest,
  Chat,
  Lobby,
  LobbyRequest,
  Match,
  Notice,
  Replay,
  Seat,
  Sections,
  Status,
} from "./model/wire.ts";
import { sentence } from "./ui/dom.ts";
import { View } from "./view.ts";

/** The state that lasts for one match. */
export interface Scene {
  game: Game;
  controls: Controls;
  skins: UnitSkins;
  effects: Effects;
  fog: Fog;
  minimap: Minimap;
}

export type Announce = (text: string, tone: "news" | "fault") => void;

// The text that follows the unit's name in an alert.
const SKIRMISH_ALERTS = new Map([
  ["attacked", "is under attack! Press Space to look."],
  ["no_room", "has no room"],
  ["no_gold", "cannot pay for what it was to build"],
  ["no_mine", "has no mine or depot in reach"],
]);

export class Session {
  readonly camera = new Camera();
  readonly backend = new Backend((why, request) => {
    this.announce(sentence(why), "fault");
    if (request === "chatToAll" || request === "chatToTeam") this.onChatRefused?.();
  });
  onChatRefused: (() => void) | undefined;
  readonly view = new View();
  bridgeState: "awaited" | "there" | "gone" = "awaited";
  /** While it is "gone": what the program said, if it is there but refuses. */
  refusal = "";
  scene: Scene | undefined;
  chat: Chat[] = [];
  /** Set only in a live match. */
  status: Status | undefined;
  lobby: Lobby | undefined;
  private lobbyAt = 0;
  /** Set only in a replay. */
  replay: Replay | undefined;
  playhead: Playhead | undefined;
  private source: Source | undefined;

  constructor(readonly announce: Announce) {}

  request(request: LobbyRequest): void {
    this.backend.player?.request(request);
  }

  /** Gives up the seat, and ends the program that serves the page, if it is the viewer's own. */
  quit(): void {
    this.backend.quit();
  }

  /** Leaves the match, if still in it, and joins the next. */
  rejoin(): void {
    this.backend.player?.joinNext();
  }

  /** A link with which others join this match. Only a server's own page has one. */
  inviteUrl(): string | undefined {
    const match = this.backend.isPublic ? this.lobby?.match : undefined;
    return match && `${pageUrl()}?match=${encodeURIComponent(match)}`;
  }

  /** A server does not simulate its replays again for whoever asks. */
  get canDebug(): boolean {
    return !(this.replay && this.backend.isPublic);
  }

  get canChat(): boolean {
    return this.status !== undefined && this.status.state !== "closed";
  }

  nameOf(player: number): string {
    const names = [
      this.lobby?.seats.at(player - 1)?.name,
      this.scene?.game.match.players.at(player - 1)?.name,
    ];
    return names.find(Boolean) ?? `Player ${player}`;
  }

  /** Undefined for a spectator, and in a replay. */
  ownSeat(): Seat | undefined {
    const player = this.status?.player ?? 0;
    return player > 0 ? this.lobby?.seats.at(player - 1) : undefined;
  }

  /** Whether the viewer is a player who is still in a running match. */
  isPlaying(): boolean {
    return Boolean(this.scene?.game.player) && this.result() === null && !this.ownSeat()?.out;
  }

  result(): string | null {
    return this.replay?.result ?? this.status?.result ?? null;
  }

  /** True once, when a replay has played to its end and shows its last tick. */
  hasPlayedToEnd(): boolean {
    const { playhead, scene } = this;
    return (
      playhead !== undefined &&
      scene?.game.frame.tick === playhead.lastTick &&
      playhead.takeFinish()
    );
  }

  /** The time left in the countdown or the pause. */
  secondsLeft(): number {
    const ms = (this.lobby?.remainingMs ?? 0) - (performance.now() - this.lobbyAt);
    return Math.max(0, Math.ceil(ms / 1000));
  }

  async sync(): Promise<void> {
    const source = await this.backend.source();
    if (source !== this.source) {
      this.source = source;
      this.scene = this.status = this.lobby = this.view.dialog = undefined;
      this.chat = [];
    }
    if (!source) return;
    const snap = this.playhead?.takeSeek() ?? false;
    this.apply(await source.sync(this.syncRequest(snap)), snap, performance.now());
  }

  private syncRequest(snap: boolean): SyncRequest {
    if (!this.scene) return {};
    const { game, controls } = this.scene,
      { view, playhead } = this;
    const { left, top, right, bottom } = this.camera.view(),
      { width, height } = game.match;
    const x = clamp(Math.floor(left), 0, width),
      y = clamp(Math.floor(top), 0, height);
    const unit = view.debug ? controls.selection.units.at(0) : undefined;
    const walker = [unit?.kind, ...game.catalog.kinds].find((kind) => kind && !isStructure(kind));
    return {
      newsFrom: snap ? 0 : game.frame.newsEnd,
      tick: playhead?.now() ?? 0,
      team: game.teamOf(view.player),
      camera: {
        x,
        y,
        width: clamp(Math.ceil(right), x, width) - x,
        height: clamp(Math.ceil(bottom), y, height) - y,
      },
      debug: view.debug,
      unit: unit?.id,
      meshType: view.debug && view.graph ? walker?.index : undefined,
      traffic: view.debug && view.traffic,
    };
  }

  private apply(sections: Sections, snap: boolean, now: number): void {
    const { status, lobby, chat, replay, match } = sections;
    if (status && status.result !== (this.status?.result ?? null)) {
      this.view.dialog = status.result === null ? undefined : "result";
    }
    this.status = status ?? this.status;
    this.chat = chat ?? this.chat;
    this.replay = replay ?? this.replay;
    if (lobby) [this.lobby, this.lobbyAt] = [lobby, now];
    if (match) {
      this.scene = this.createScene(match);
      // The bridge would skip a section that equals the previous match's, so ask for all again.
      this.source?.refresh();
    } else if (this.scene) {
      this.applyFrame(this.scene, sections, snap, now);
    }
  }

  private createScene(match: Match): Scene {
    const { width, height } = match;
    const game = new Game(
      match,
      this.status?.player ?? 0,
      new Terrain(width, height, new Uint8Array(width * height)),
    );
    this.camera.setMap(width, height);
    this.view.player = 0;
    if (this.replay) this.view.dialog = undefined;
    this.playhead = this.replay && new Playhead(this.replay, match.ticksPerSecond);
    game.moments = this.replay?.moments ?? [];
    const { player } = this.backend,
      live = player?.source,
      send = async (order: Order) => (await player?.order(order)) ?? false;
    game.units.place = live && ((units) => live.place(units));
    return {
      game,
      controls: new Controls(game, this.camera, send, (why) => this.announce(why, "fault")),
      skins: new UnitSkins(game),
      effects: new Effects(game),
      fog: new Fog(match, game.player !== 0),
      minimap: new Minimap(match),
    };
  }

  private applyFrame(scene: Scene, sections: Sections, seeked: boolean, now: number): void {
    const { game, controls, effects } = scene,
      { terrain, fog, mesh, traffic, frame, units, statuses } = sections;
    if (terrain) game.terrain = new Terrain(game.match.width, game.match.height, terrain);
    if (fog) scene.fog.apply(fog);
    game.mesh = mesh ?? game.mesh;
    game.traffic = traffic ?? game.traffic;
    const stepsBack = this.replay && !seeked && frame && frame.tick < game.frame.tick;
    const snap = seeked || stepsBack === true;
    game.frame = frame ?? game.frame;
    if (!this.replay) game.recordMoment();
    scene.skins.followAlliances();

    const changes = units ? game.units.apply(units, now, snap) : { fired: [], gone: [] };
    if (statuses) game.units.applyStatuses(statuses);
    if (seeked) game.headings.clear();
    if (stepsBack) game.headings.rewind(frame.tick, units !== undefined);
    else if (this.replay && (units || seeked)) game.headings.record(game.frame.tick);
    if (units && !game.started && units.length > 0) this.lookAtStart(game);
    if (changes.gone.length > 0 || statuses?.length) controls.selection.dropGone();
    const removed = [];
    for (const news of frame?.news ?? []) {
      if (!news.own && news.name === "removed") removed.push(news.units);
      else if (game.player !== 0) this.notice(scene, news, now);
    }
    if (snap) effects.clear();
    else
      effects.apply(
        { ...changes, removed: removed.flat(), shown: frame?.effects ?? [] },
        this.camera.view(),
        this.playhead?.speed ?? game.match.speed,
        now,
      );
    controls.sender.pruneFinished(now);
  }

  private lookAtStart(game: Game): void {
    game.started = true;
    const own = game.own();
    if (own.length === 0) return;
    const extreme = (pick: (a: number, b: number) => number, axis: "x" | "y") =>
      own.reduce((best, unit) => pick(best, unit[axis]), own[0][axis]);
    // Leave a wider margin around a base, so that its mines are in view.
    const margin = own.some((unit) => isStructure(unit.kind)) ? 6 : 2;
    this.camera.frame({
      left: extreme(Math.min, "x") - margin,
      top: extreme(Math.min, "y") - margin,
      right: extreme(Math.max, "x") + margin,
      bottom: extreme(Math.max, "y") + margin,
    });
  }

  private notice({ game, controls }: Scene, { name, own, units: ids }: Notice, now: number): void {
    const units = ids.flatMap((id) => game.units.byId.get(id) ?? []),
      first = units.at(0);
    const title = first?.kind.title ?? "A unit";
    const error = game.catalog.skirmish ? SKIRMISH_ALERTS.get(name) : undefined;
    if (!own) {
      for (const unit of units) controls.sender.arrived(unit);
      if (name === "gave_up") this.announce(`${title} cannot get there`, "fault");
    } else if (error !== undefined) {
      this.announce(`${title} ${error}`, "fault");
      if (first) controls.alert = { x: first.x, y: first.y, at: now };
    } else if (!game.catalog.skirmish || name !== "trained") {
      this.announce(`${title}: ${name.replaceAll("_", " ")}`, "news");
    }
  }
}
