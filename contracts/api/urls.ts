/** A route's query parameters. The gateway checks the values, and its refusal names the valid choices. */
export type Query = Record<string, string | number | string[] | undefined>;

/** The query with its `?`, or nothing if every value is undefined. An array repeats its parameter. */
export function queryString(query: Query): string {
  const pairs = Object.entries(query).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, String(value)]),
  );
  return pairs.length === 0 ? '' : `?${new URLSearchParams(pairs)}`;
}

export function nextCursorOf(linkHeader: string | null): string | null {
  const query = linkHeader?.match(/<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b/)?.[1];
  return new URLSearchParams(query).get('cursor');
}
