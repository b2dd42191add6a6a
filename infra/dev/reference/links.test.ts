/** Every link, anchor and path in the project's Markdown leads somewhere, and every page can be found. */
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';
import { packageRoot } from '#kit';

const FOLDERS = 'contracts|docs|examples|infra|services|web|\\.ci|\\.github';
/** A path from the checkout's root, in code. One with a wildcard is checked up to it. */
const PATH = new RegExp(`(?<![\\w./-])(?:${FOLDERS})/[\\w./-]*`, 'g');

const find = (pattern: string) =>
  globSync(pattern, { cwd: packageRoot, ignore: ['**/{node_modules,dist,fixtures}/**'] }).sort();
const read = (file: string) => readFileSync(join(packageRoot, file), 'utf8');

/** As GitHub makes them. */
function anchorsOf(headings: string[]) {
  const slugs = headings.map((text) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, place) => {
    const earlier = slugs.slice(0, place).filter((other) => other === slug).length;
    return earlier ? `${slug}-${earlier}` : slug;
  });
}

function parse(file: string) {
  const blocks = new MarkdownIt({ html: true }).parse(read(file), {});
  const tokens = blocks.flatMap((block) => [block, ...(block.children ?? [])]);
  const headings = blocks
    .filter((_, place) => blocks[place - 1]?.type === 'heading_open')
    .map(({ children }) => children!.map(({ content }) => content).join(''));
  const links = tokens
    .map((token) => String(token.attrGet('href') ?? token.attrGet('src') ?? ''))
    .filter((address) => address && !/^[a-z]+:/.test(address))
    .map((address) => {
      const [path, anchor] = decodeURI(address).split('#');
      return { address, file: path ? join(dirname(file), path) : file, anchor };
    });
  const paths = tokens
    .filter(({ type }) => type === 'code_inline' || type === 'fence')
    .flatMap(({ content }) => content.match(PATH) ?? []);
  return { anchors: anchorsOf(headings), links, paths };
}

// Not any file at the root, where a user may keep notes of their own.
const MARKDOWN = '{README.md,CONTRIBUTING.md,{agents,contracts,docs,examples,infra,services,web}/**/*.md}';
const pages = new Map(find(MARKDOWN).map((file) => [file, parse(file)]));

const exists = (path: string) => existsSync(join(packageRoot, path));

function leadsSomewhere({ file, anchor }: { file: string; anchor?: string }) {
  return exists(file) && (!anchor || Boolean(pages.get(file)?.anchors.includes(anchor)));
}

test.each([...pages])('%s has no broken link, anchor or path', (_file, { links, paths }) => {
  const brokenLinks = links.filter((link) => !leadsSomewhere(link)).map(({ address }) => address);
  // Vitest takes the start of a test file's path.
  const brokenPaths = paths.filter((path) => !exists(path) && !exists(`${path}.test.ts`));
  expect([...brokenLinks, ...brokenPaths]).toEqual([]);
});

test('every page and picture can be reached from the README', () => {
  const reached = new Set(['README.md']);
  for (const file of reached) for (const link of pages.get(file)?.links ?? []) reached.add(link.file);
  expect([...pages.keys(), ...find('docs/images/*')].filter((file) => !reached.has(file))).toEqual([]);
});

test('every page that the code names exists', () => {
  const files = [
    ...find('{contracts,infra,services,web}/**/*.{ts,tsx,js,conf}'),
    '.env.example',
    'docker-compose.yml',
  ];
  const named = files
    .filter((file) => !/\.test\.|\/testing\//.test(file))
    .flatMap((file) => read(file).match(/(?<![\w/])docs\/[\w/-]+\.md(#[\w-]+)?/g) ?? []);
  expect(named.length).toBeGreaterThan(0);
  const broken = named.filter((name) => {
    const [file = '', anchor] = name.split('#');
    return !leadsSomewhere({ file, anchor });
  });
  expect(broken).toEqual([]);
});
