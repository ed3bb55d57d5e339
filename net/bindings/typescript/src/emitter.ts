import type { Events } from "./types.ts";

type Listener<Name extends keyof Events> = (event: Events[Name]) => void;

/**
 * The listeners of a client's events. Each call is a microtask of its own, so a listener never finds
 * the client halfway through a packet, and what it throws is reported like any uncaught error.
 */
export class Emitter {
  private readonly listeners = new Map<keyof Events, Set<Listener<never>>>();

  on<Name extends keyof Events>(name: Name, listener: Listener<Name>): () => void {
    const listeners = this.listeners.get(name) ?? new Set();
    this.listeners.set(name, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    const listeners = (this.listeners.get(name) ?? new Set()) as Set<Listener<Name>>;
    for (const listener of listeners) {
      queueMicrotask(() => {
        if (listeners.has(listener)) listener(event);
      });
    }
  }
}
