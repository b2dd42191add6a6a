/** Normalises an agent's address so that it ends in a slash. The address of the agent's card is accepted too. */
export function baseUrlOf(written: string): string {
  const { origin, pathname } = new URL(written);
  const path = pathname.replace(/\/+$/, '').replace(/\/\.well-known\/agent(?:-card)?\.json$/, '');
  return `${origin}${path}/`;
}

/** Whether the URL has no credentials and no query. Either may hold a key, and `baseUrlOf` would drop both. */
export function isPlainUrl(written: string): boolean {
  const url = URL.parse(written);
  return !(url?.username || url?.password || url?.search);
}
