import type { SyncRequest, Sections } from "./wire.ts";

const HEAD_BYTES = 16;
const text = new TextDecoder();

async function post(name: string, body: object): Promise<ArrayBuffer> {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.arrayBuffer();
}

function decode(name: string, buffer: ArrayBuffer, start: number, size: number): unknown {
  if (name === "units" || name === "mesh") return new Int32Array(buffer, start, size / 4);
  const bytes = new Uint8Array(buffer, start, size);
  return name === "terrain" || name === "fog" ? bytes : JSON.parse(text.decode(bytes));
}

/** The HTTP client of the bridge: it polls for changed sections, and posts commands. */
export class BridgeClient {
  private have: Record<string, number> = {};
  private sending = Promise.resolve();

  constructor(private readonly onRefusal: (why: string) => void) {}

  async sync(request: SyncRequest): Promise<Sections> {
    const buffer = await post("sync", { ...request, have: this.have });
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

  /** Posts one command at a time, so that commands arrive in order. */
  send(name: "order" | "request" | "rejoin" | "quit", body: object = {}): void {
    this.sending = this.sending.then(async () => {
      try {
        await post(name, body);
      } catch (error) {
        this.onRefusal(error instanceof Error ? error.message : String(error));
      }
    });
  }
}
