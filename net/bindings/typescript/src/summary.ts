import { routeOf } from "./address.ts";
import type { MatchSummary, ServerSummary } from "./types.ts";

const PATIENCE_MS = 10_000;

interface SummaryJson {
  version: string;
  access: string;
  draining: boolean;
  max_matches: number;
  matches: (Omit<MatchSummary, "mapName"> & { map: string })[];
}

/** What a server is hosting, without joining it. `url` is that of its page. */
export async function listMatches(url: string): Promise<ServerSummary> {
  const route = routeOf(url, "matches"),
    response = await fetch(route, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (!response.ok) throw new Error(`${route.href} answered with status ${response.status}`);
  const summary = (await response.json()) as SummaryJson;
  return {
    version: summary.version,
    needsPassword: summary.access === "password",
    needsToken: summary.access === "token",
    draining: summary.draining,
    maxMatches: summary.max_matches,
    matches: summary.matches.map(({ map, ...match }) => ({ ...match, mapName: map })),
  };
}
