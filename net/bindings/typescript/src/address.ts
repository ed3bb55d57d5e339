/** The URL of one of a server's routes, which are relative to its page. */
export function routeOf(pageUrl: string, route: string): URL {
  if (!/^https?:\/\//i.test(pageUrl)) {
    throw new RangeError(`a server's address starts with https:// or http://, unlike "${pageUrl}"`);
  }
  return new URL(route, pageUrl);
}

/** Whether what is sent there is encrypted, or stays on this machine. */
export function isPrivate({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}
