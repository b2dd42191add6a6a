import { expect, test } from 'vitest';
import { FileFilter } from './file-filter.ts';

const filter = new FileFilter();

test.each([
  '.env',
  'a/.env.production',
  '.ENV',
  '.envrc',
  'prod.env',
  'id_ed25519',
  'tls/server.key',
  '.npmrc',
  '.netrc',
  'a/.aws/config',
  'credentials.json',
  'a/.docker/config.json',
  'terraform.tfstate',
])('%s may hold secrets', (path) => {
  expect(filter.whyLeftOut(path)).toBe('secret');
});

test.each([
  '.env.example',
  '.env.local.sample',
  'id_rsa.pub',
  'src/credentials.ts',
  'env.ts',
  '.github/ci.yml',
  '...',
])('%s is copied', (path) => {
  expect(filter.whyLeftOut(path)).toBeNull();
});

test('a private key is known by its text, and a mention of one is not', () => {
  const header = '-----BEGIN PRIVATE KEY-----';
  expect(filter.whyLeftOut('a.json', JSON.stringify({ key: `${header}\n${'A'.repeat(64)}` }))).toBe('secret');
  expect(filter.whyLeftOut('a.md', `A key starts with ${header}, and you must keep it safe.`)).toBeNull();
});
