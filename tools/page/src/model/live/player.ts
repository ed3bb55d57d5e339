import { Client, type ClientOptions, type Order, type Verdict } from "tickmarch";

import { Stored } from "../../storage.ts";
import type { Chat, LobbyRequest, Program } from "../wire.ts";
import { LiveSource } from "./live_source.ts";

// The relay gives a server ten seconds to answer, and then says why it failed.
const CONNECT_TIMEOUT_MS = 15_000;

/** What the first screen asks for. */
export type Entry = Pick<ClientOptions, "name" | "match" | "spectate" | "password" | "token">;

/** Takes the reason why a request, or else an order, was not carried out. */
export type OnRefusal = (reason: string, request?: LobbyRequest["kind"]) => void;

interface HeldSeat {
  ticket: string;
  name: string | undefined;
  spectate: boolean | undefined;
}

// A reloaded tab takes its seat back by itself. A new tab might be another player's, so it asks.
const tabSeat = new Stored<HeldSeat | null>("sessionStorage", "seat");
const lastSeat = new Stored<HeldSeat | null>("localStorage", "seat");
const keptChat = new Stored<{ serial: number; chat: Chat[] }>("sessionStorage", "chat");

export const pageUrl = (): string => new URL(".", location.href).href;

/** The server numbers the matches that have no name, and such a number is not used again. */
export const isNumbered = (match: string): boolean => /^\d+$/.test(match);

/**
 * The viewer's part in live play, from one match to the next: joining, coming back after a reload,
 * and leaving. With `tickmarch play` the relay has chosen the seat, and there is no first screen.
 */
export class Player {
  /** Undefined while the first screen shows. */
  source: LiveSource | undefined;
  /** Why the first screen is back. */
  refusal = "";
  /** What it last joined with. */
  entry: Entry = {};

  constructor(
    private readonly program: Program,
    private readonly onRefusal: OnRefusal,
  ) {
    const seat = tabSeat.get();
    if (program.kind === "relay") this.join({});
    else if (seat) this.takeBack(seat);
  }

  /** Whether a tab that has been closed, or another that is open, may still have a seat. */
  get mayReturn(): boolean {
    return Boolean(lastSeat.get());
  }

  returnToSeat(): void {
    const seat = lastSeat.get();
    if (seat) this.takeBack(seat);
  }

  join(entry: Entry, ticket?: string): void {
    this.source?.client.leave();
    [this.entry, this.refusal] = [entry, ""];
    try {
      const options = { ...entry, ticket, confirmsTeams: true };
      const client = new Client(pageUrl(), { ...options, connectTimeoutMs: CONNECT_TIMEOUT_MS });
      this.follow((this.source = new LiveSource(client, this.program)), ticket);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      [this.source, this.refusal] = [undefined, error.message];
    }
  }

  joinNext(): void {
    const match = this.source?.client.lobby?.match ?? this.entry.match ?? "";
    this.join({ ...this.entry, match: isNumbered(match) ? "" : match });
  }

  leave(): void {
    this.source?.client.leave();
    if (this.program.kind === "server") this.source = undefined;
  }

  request(request: LobbyRequest): void {
    try {
      this.source?.client.request(request);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      this.onRefusal(error.message, request.kind);
    }
  }

  /** Resolves to whether the server took it. */
  async order(order: Order): Promise<boolean> {
    let verdict: Verdict | undefined;
    try {
      verdict = await this.source?.client.order(order);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      verdict = { outcome: "rejected", reason: error.message };
    }
    if (verdict?.outcome === "rejected") this.onRefusal(verdict.reason);
    return verdict?.outcome === "accepted";
  }

  private takeBack({ ticket, name, spectate }: HeldSeat): void {
    this.join({ name, spectate }, ticket);
  }

  private follow(source: LiveSource, usedTicket: string | undefined): void {
    const { client } = source,
      isDirect = this.program.kind === "server";
    let wasAway = false;
    client.on("joined", () => {
      const kept = keptChat.get(),
        seat = { ticket: client.ticket, name: this.entry.name, spectate: this.entry.spectate };
      if (kept?.serial === source.serial()) source.chat = kept.chat;
      // A token is good only once.
      this.entry = { ...this.entry, token: undefined };
      history.replaceState(null, "", location.pathname + location.search);
      if (isDirect) for (const place of [tabSeat, lastSeat]) place.set(seat);
    });
    client.on("chat", () => keptChat.set({ serial: source.serial(), chat: source.chat }));
    client.on("refused", ({ request, reason }) => {
      if (request !== "inspect") this.onRefusal(reason, request);
    });
    client.on("interrupted", () => (wasAway = true));
    client.on("resumed", () => (wasAway = false));
    client.on("left", ({ cause, reason }) => {
      // A server that did not answer a reloaded page may hold the seat still.
      const mayBeHeld = cause === "timedOut" && !client.ticket;
      for (const place of mayBeHeld ? [tabSeat] : [tabSeat, lastSeat]) {
        if (place.get()?.ticket === (client.ticket || usedTicket)) place.set(null);
      }
      if (source !== this.source) return;
      // While this tab was frozen, the relay took the seat to hold it.
      if (!isDirect && wasAway && cause === "replaced") this.join({});
      if (isDirect && !client.ticket) [this.source, this.refusal] = [undefined, reason];
    });
  }
}
