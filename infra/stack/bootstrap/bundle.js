/**
 * Joins the compiled `agora` command and the solver's thread, and the packages that they load, into a few files. Every
 * service starts through them, and Node takes twice as long over a thousand small modules. They also work unjoined.
 */
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { root } from './checkout.js';

const ENTRIES = ['infra/cli/main', 'services/analyst/pool/worker'];
const dist = join(root, 'dist');

/** These look for files or optional packages of their own at run time. */
const LEFT_APART = /^(@anthropic-ai\/|@fastify\/swagger-ui|(mongodb|pg-native)($|\/))/;

rmSync(join(dist, 'chunks'), { recursive: true, force: true });
const { output } = await build({
  cwd: root,
  input: Object.fromEntries(ENTRIES.map((name) => [name, join(dist, `${name}.js`)])),
  platform: 'node',
  external: LEFT_APART,
  output: {
    dir: dist,
    chunkFileNames: 'chunks/[name]-[hash].js',
    keepNames: true,
    // Node reads them at every start. The licences among them are gathered below.
    comments: false,
  },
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
