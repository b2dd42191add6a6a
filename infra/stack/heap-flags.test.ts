import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HEAP_FLAGS } from './heap-flags.ts';

test('both images size their heaps as `agora up` does', () => {
  const dockerfile = readFileSync(new URL('../deploy/Dockerfile', import.meta.url), 'utf8');
  const entrypoints = [...dockerfile.matchAll(/^ENTRYPOINT (.*"node".*)$/gm)].map(([, words = '']) =>
    JSON.parse(words),
  );
  expect(entrypoints.map((words) => words.slice(words.indexOf('node') + 1, -1))).toEqual([
    HEAP_FLAGS,
    HEAP_FLAGS,
  ]);
});
