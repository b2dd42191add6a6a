import { expect, test } from 'vitest';
import { packageRoot } from '#kit';
import { fileToPatch, SABOTAGES } from './sabotage.ts';

test.each(Object.entries(SABOTAGES))('the code that %s patches is in the build, once', (_, { patches }) => {
  for (const patch of patches) expect(fileToPatch(patch, packageRoot)).toMatch(/\.js$/);
});
