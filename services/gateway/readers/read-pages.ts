import type { Page, PageRequest, RequestSpec } from '#contracts';
import { ask, type Bus } from '#kit';
import { valueOrThrow } from '../http/problems.ts';

/** All of something that history keeps for a match, which crosses NATS in pages. */
export async function readPages<Item>(
  bus: Bus,
  spec: RequestSpec<PageRequest, Page<Item>>,
  match_id: string,
): Promise<Item[]> {
  const items: Item[] = [];
  for (let more = true; more; ) {
    const page = valueOrThrow(await ask(bus, spec, { match_id, offset: items.length }));
    items.push(...page.items);
    more = page.more;
  }
  return items;
}
