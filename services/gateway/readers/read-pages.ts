import type { Page, PageRequest, RequestSpec } from '#contracts';
import type { Bus } from '#kit';
import { askOrThrow } from '../http/problems.ts';

/** Reads every page of one of history's lists for a match, such as its events. */
export async function readPages<Item>(
  bus: Bus,
  spec: RequestSpec<PageRequest, Page<Item>>,
  match_id: string,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let more = true; more; ) {
    const page = await askOrThrow(bus, spec, { match_id, offset: items.length });
    items.push(...page.items);
    more = page.more;
  }
  return items;
}
