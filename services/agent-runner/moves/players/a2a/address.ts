/** Where an agent's card lies under its address, in today's versions and before 0.3. */
const CARD_PATHS = ['.well-known/agent-card.json', '.well-known/agent.json'];

/** One spelling for an agent's address, with a trailing slash. People also paste the address of its card. */
export function baseUrlOf(written: string): string {
  const { origin, pathname } = new URL(written);
  const path = pathname.replace(/\/+$/, '').replace(/\/\.well-known\/agent(?:-card)?\.json$/, '');
  return `${origin}${path}/`;
}

export function cardUrlsOf(baseUrl: string): string[] {
  return CARD_PATHS.map((path) => baseUrl + path);
}

/** A login or a query would be lost on the way to the card, and may be a key. */
export function isPlainUrl(written: string): boolean {
  const url = URL.parse(written);
  return !(url?.username || url?.password || url?.search);
}
