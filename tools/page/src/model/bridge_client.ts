// The private routes of the program that serves the page. They are relative, so that a proxy can
// put the page under any path.
import type { Program, SyncRequest, Sections } from "./wire.ts";

const HEAD_BYTES = 16;
const BUSY = 503;
const text = new TextDecoder();

/** The program's answer to a request that it will not, or cannot yet, carry out. */
export class Refusal extends Error {
  /** `isPassing` says that it is only busy. */
  constructor(
    message: string,
    readonly isPassing: boolean,
  ) {
    super(message);
  }
}

async function accepted(asked: Promise<Response>): Promise<Response> {
  const response = await asked;
  if (!response.ok) throw new Refusal(await response.text(), response.status === BUSY);
  return response;
}

export async function post(route: string, body: object): Promise<ArrayBuffer> {
  const headers = { "Content-Type": "application/json" },
    asked = fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body) });
  return (await accepted(asked)).arrayBuffer();
}

export async function askProgram(): Promise<Program> {
  return (await (await accepted(fetch("api/page"))).json()) as Program;
}

function decode(name: string, buffer: ArrayBuffer, start: number, size: number): unknown {
  if (name === "units" || name === "mesh") return new Int32Array(buffer, start, size / 4);
  const bytes = new Uint8Array(buffer, start, size);
  return name === "terrain" || name === "fog" ? bytes : JSON.parse(text.decode(bytes));
}

/** Polls a replay for the sections that have changed. */
export class ReplaySource {
  private have: Record<string, number> = {};
  private readonly route: string;

  /** `id` names one of a server's finished matches. Without it, the program has only one replay. */
  constructor(id: string | null) {
    const viewer = crypto.getRandomValues(new Uint32Array(2)).join("");
    this.route = id === null ? "sync" : `replays/${encodeURIComponent(id)}/${viewer}`;
  }

  async sync(request: SyncRequest): Promise<Sections> {
    const buffer = await post(this.route, { ...request, have: this.have });
    const sections: Record<string, unknown> = {};
    for (let at = 0; at < buffer.byteLength;) {
      const name = text.decode(new Uint8Array(buffer, at, 8)).trim();
      const [hash, size] = new Uint32Array(buffer, at + 8, 2);
      sections[name] = decode(name, buffer, at + HEAD_BYTES, size);
      this.have[name] = hash;
      at += HEAD_BYTES + Math.ceil(size / 4) * 4;
    }
    return sections;
  }

  /** Makes the next sync resend every section except the match. */
  refresh(): void {
    this.have = { match: this.have.match };
  }
}
