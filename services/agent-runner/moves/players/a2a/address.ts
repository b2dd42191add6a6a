/** The paths of an agent's card, relative to its address: the current path, and the one used before A2A 0.3. */
const CARD_PATHS = ['.well-known/agent-card.json', '.well-known/agent.json'];

/** Normalises an agent's address so that it ends in a slash. The address of the agent's card is accepted too. */
export function baseUrlOf(written: string): string {
  const { origin, pathname } = new URL(written);
  const path = pathname.replace(/\/+$/, '').replace(/\/\.well-known\/agent(?:-card)?\.json$/, '');
  return `${origin}${path}/`;
}

export function cardUrlsOf(baseUrl: string): string[] {
  return CARD_PATHS.map((path) => baseUrl + path);
}

/** Whether the URL has no credentials and no query. Either may hold a key, and `baseUrlOf` would drop both. */
export function isPlainUrl(written: string): boolean {
  const url = URL.parse(written);
  return !(url?.username || url?.password || url?.search);
}
