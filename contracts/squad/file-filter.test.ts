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
  '.mcp.json',
  '.cursor/mcp.json',
  '.vscode/mcp.json',
  'claude_desktop_config.json',
  '.claude/settings.local.json',
  '.codex/config.toml',
  '.gemini/settings.json',
  'app/secrets.py',
  'client_secrets.yml',
  'api_keys.txt',
  'local.settings.json',
  'wp-config.php',
  'gcp-sa-key.json',
  'prod.auto.tfvars',
  '.oci/config',
  'user.keytab',
])('%s may hold secrets', (path) => {
  expect(filter.whyLeftOut(path)).toBe('secret');
});

test.each([
  '.env.example',
  '.env.local.sample',
  'id_rsa.pub',
  'secrets.example.py',
  '.mcp.json.example',
  'agora.yaml',
  'src/mcp.ts',
  '.claude/commands/review.md',
  '.vscode/settings.json',
  'secretary.py',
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

const RANDOM = 'aB3dE6gH9'.repeat(4);

test.each([
  ['agora.yaml', 'mcp:\n  crm:\n    headers: { X-Access: letmein }'],
  ['tools.json', '{"mcpServers": {"db": {"command": "db", "env": {"DSN": "x"}}}}'],
  ['config.toml', 'api_key = "0123456789abcdef"'],
  ['app.yml', 'Authorization: Bearer 0123456789abcdef'],
  ['main.py', `client = Client("sk-ant-api03-${RANDOM}")`],
  ['notes.md', `Use ghp_${RANDOM} to push.`],
])('%s is known as a secret by its text', (path, text) => {
  expect(filter.whyLeftOut(path, text)).toBe('secret');
  expect(new FileFilter([path]).whyLeftOut(path, text)).toBeNull();
});

test.each([
  ['agora.yaml', 'agents:\n  a: { kind: api, api_key_env: MY_PROVIDER_2_KEY }'],
  ['.env.example', `OPENAI_API_KEY=sk-proj-${'x'.repeat(48)}`],
  ['config.example.json', '{"token": "replace-me-12345"}'],
  ['ci.yml', 'permissions:\n  id-token: write\nenv:\n  TOKEN: $DEPLOY_TOKEN_2027'],
  ['package.json', '{"jsonwebtoken": "9.0.0-beta.123"}'],
  ['en.json', '{"password": "Password"}'],
  ['auth.py', 'token = base64_of_the_header'],
])('%s only mentions a secret, and is copied', (path, text) => {
  expect(filter.whyLeftOut(path, text)).toBeNull();
});
