import type * as sdk from "tickmarch";

import type { Unit } from "../units.ts";
import type { Chat, Notice, Program, Sections, Status, SyncRequest } from "../wire.ts";
import { EffectInbox } from "./effect_inbox.ts";
import { Inspector } from "./inspector.ts";
import { LiveMatch } from "./live_match.ts";

const MAX_NEWS = 1024;
const MAX_CHAT_KEPT = 100;
// A ticket's first characters stay the same for as long as the seat does.
const LASTING_TICKET_LENGTH = 16;

/** Turns one SDK client's state and events into sections, as the bridge does for a replay. */
export class LiveSource {
  chat: Chat[] = [];
  private live: LiveMatch | undefined;
  /** The sections that have changed since the last sync. */
  private changed: Sections = {};
  private news: Notice[] = [];
  private readonly effects: EffectInbox;
  private readonly inspector: Inspector;
  private end: sdk.Events["matchEnded"] | undefined;
  private left: sdk.Events["left"] | undefined;
  private giveUpAt = 0;

  constructor(
    readonly client: sdk.Client,
    private readonly program: Program,
  ) {
    this.effects = new EffectInbox(client);
    this.inspector = new Inspector(client);
    client.on("lobbyChanged", (lobby) => (this.changed.lobby = lobby));
    client.on("synced", (match) => this.show(match));
    client.on("terrainChanged", () => this.refresh());
    client.on("chat", (line) => (this.chat = [...this.chat, line].slice(-MAX_CHAT_KEPT)));
    client.on("notice", ({ name, own, units }) => {
      if (this.news.push({ kind: "notice", name, own, units }) > MAX_NEWS) this.news.shift();
    });
    client.on("matchEnded", (end) => (this.end = end));
    client.on("interrupted", ({ retryMs }) => (this.giveUpAt = performance.now() + retryMs));
    client.on("left", (left) => (this.left = left));
  }

  /** A number for this seat in this match, which a reload does not change. */
  serial(): number {
    let hash = 0;
    for (const letter of this.client.ticket.slice(0, LASTING_TICKET_LENGTH)) {
      hash = (Math.imul(hash, 131) + letter.charCodeAt(0)) >>> 0;
    }
    return hash;
  }

  sync(request: SyncRequest): Sections {
    const { client, live, inspector } = this,
      sections = { ...this.changed, status: this.status(), chat: this.chat };
    this.changed = {};
    // The page takes a new match in one sync, and its frames from the next.
    if (!live || "match" in sections) return sections;
    if (request.camera) client.setCamera(request.camera);
    inspector.update(request);
    const sample = live.sample(request, this.effects.revealsAt(live.tick)),
      { roundTripMs, loss, bytesSent, bytesReceived } = client.link;
    return {
      ...sections,
      ...sample,
      traffic: inspector.traffic,
      frame: {
        tick: live.tick,
        playerFields: live.playerFields,
        playerStatus: live.playerStatus,
        news: this.news.splice(0),
        effects: this.effects.take(),
        newsEnd: 0,
        inspection: inspector.inspection,
        link: { roundTripMs, loss, sent: bytesSent, received: bytesReceived },
      },
    };
  }

  refresh(): void {
    this.live?.refresh();
  }

  /** Moves the units to where the SDK has them at this moment. Both lists are in order of slot. */
  place(units: readonly Unit[]): void {
    if (!this.client.synced) return;
    const { count, id, x, y } = this.client.smoothUnits(),
      slotOf = (unit: number) => unit & 0xfffff;
    let index = 0;
    for (const unit of units) {
      while (index < count && slotOf(id[index]) < slotOf(unit.id)) ++index;
      if (id[index] !== unit.id) continue;
      unit.x = x[index];
      unit.y = y[index];
    }
  }

  private show(match: sdk.Match): void {
    if (this.live) return this.refresh(); // after a lost connection
    this.live = new LiveMatch(this.client, match, this.serial(), this.program.kind === "relay");
    this.changed.match = this.live.match;
  }

  private status(): Status {
    const { state, player, team, lobby } = this.client,
      replay = this.program.replays ? lobby?.replay : undefined,
      msToRejoin = state === "reconnecting" ? this.giveUpAt - performance.now() : 0;
    return {
      ...{ state, player, team },
      cause: this.left?.cause ?? null,
      left: this.left?.reason ?? "",
      secondsToRejoin: Math.max(0, Math.ceil(msToRejoin / 1000)),
      result: this.end?.result ?? null,
      endTick: this.end?.tick ?? null,
      replayUrl: replay ? `?replay=${encodeURIComponent(replay)}` : null,
    };
  }
}
