export { Client } from "./client.ts";
export { listMatches } from "./summary.ts";
export type * from "./types.ts";
