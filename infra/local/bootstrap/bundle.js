/**
 * Joins the compiled `agora` command, and the packages that it loads, into a few files. Every service starts
 * through it, and Node takes twice as long over a thousand small modules. The command also works unjoined.
 */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { root } from './checkout.js';

const ENTRY = 'infra/cli/main.js';
const dist = join(root, 'dist');

/** These look for files of their own at run time, or are large and loaded only when they are used. */
const LEFT_APART =
  /^(@anthropic-ai\/|@fastify\/swagger-ui|@ai-sdk\/|(ai|pino|undici|mongodb|pg-native)($|\/))/;

rmSync(join(dist, 'chunks'), { recursive: true, force: true });
const { output } = await build({
  cwd: root,
  input: join(dist, ENTRY),
  platform: 'node',
  external: LEFT_APART,
  output: { dir: dist, entryFileNames: ENTRY, chunkFileNames: 'chunks/[name]-[hash].js', keepNames: true },
});

const packages = new Set(
  output.flatMap(({ moduleIds = [] }) =>
    moduleIds.flatMap((id) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []),
  ),
);
const notices = [...packages].filter(existsSync).map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file)))].join(
    '\n\n',
  );
});
writeFileSync(join(dist, 'chunks/LICENCES.txt'), notices.sort().join('\n\n'));
