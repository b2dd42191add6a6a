import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { SEEDED } from '../../../../contracts/testing/fixtures.ts';
import { hashBotFiles } from './index.ts';
import { MAX_FILES } from './trace.ts';

type Files = Record<string, string>;

const BYSTANDERS: Files = {
  'other.py': 'import rival',
  'rival.py': '',
  'other.js': '',
  'notes.txt': '',
  '.env': '',
};

function botOf(command: string[], files: Files, env: Files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'agora-bot-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  const hashes = () => hashBotFiles({ command: command as [string], folder, env }, []);
  const names = async () => (await hashes()).flatMap(([name, hash]) => (hash ? name.replace('./', '') : []));
  return { folder, hashes, names };
}

test.each<[string, string[], Files, Files?]>([
  [
    'Python imports',
    ['python3', 'bot.py'],
    {
      'bot.py':
        'import os, util as u  # not other.py\nfrom engine import (\n  search,\n  DEPTH,\n)\ntry: import fast\nexcept: pass',
      'util.py': 'def f():\r\n    importlib.import_module("late")\r\n',
      'late.py': 'import bot',
      'fast.py': '',
      'engine/__init__.py': '',
      'engine/search.py': 'from . import score\nfrom .deep.a import b',
      'engine/score.py': '',
      'engine/deep/a.py': 'from ..shared import c',
      'engine/shared.py': '',
    },
  ],
  ['a module', ['python3', '-m', 'bot'], { 'bot.py': 'import util', 'util.py': '' }],
  [
    'a package',
    ['uv', 'run', 'python', '-m', 'pkg'],
    { 'pkg/__init__.py': '', 'pkg/__main__.py': 'from pkg.a import b', 'pkg/a.py': '' },
  ],
  ['inline Python', ['python3', '-c', 'import bot; bot.main()'], { 'bot.py': '' }],
  ['a script in a folder', ['python3', 'a/bot.py'], { 'a/bot.py': 'import util, rival', 'a/util.py': '' }],
  [
    'sys.path',
    ['python3', 'bot.py'],
    { 'bot.py': 'sys.path.insert(0, os.path.join(HERE, "lib"))\nimport util', 'lib/util.py': '' },
  ],
  [
    'PYTHONPATH',
    ['python3', 'bot.py'],
    { 'bot.py': 'import util', 'lib/util.py': '' },
    { PYTHONPATH: 'lib' },
  ],
  [
    'Node',
    ['node', 'bot.mjs'],
    {
      'bot.mjs':
        "import {\n  a,\n} from './a.mjs';\nimport './b.js';\nimport 'other';\n// import './other.js'\nawait import('./c.js');",
      'a.mjs': "export * from './lib/d.js'",
      'b.js': "require('./lib'); require('./values')",
      'c.ts': '',
      'lib/d.js': '',
      'lib/index.js': '',
      'values.json': '{}',
    },
  ],
  [
    'a shell wrapper',
    ['./run'],
    {
      run: '#!/bin/sh\n# was other.py\n. ./env.sh\nexec python3 "$(dirname "$0")/bot.py" --weights w.npz',
      'env.sh': '',
      'bot.py': 'import util',
      'util.py': '',
      'w.npz': '',
    },
  ],
  [
    'a wrapper that changes folder',
    ['sh', '-c', 'cd a && python3 -m bot'],
    { 'a/bot.py': 'import util', 'a/util.py': '' },
  ],
  [
    'a wrapper of a program',
    ['bash', 'run.sh'],
    { 'run.sh': '"$DIR/engine" < "$DIR/first.txt"', engine: '#!/bin/sh', 'first.txt': '' },
  ],
  [
    'files that Python reads',
    ['python3', 'bot.py'],
    {
      'bot.py':
        'A = Path(__file__).parent / "data" / "a.json"\nb = json.load(open(f"{HERE}/b.json"))\nA.read_text()\nNet("w.pt")\nopen("x.log", "a").write(b)',
      'data/a.json': '',
      'b.json': '',
      'w.pt': '',
    },
  ],
  [
    'files that Node reads',
    ['node', 'bot.js'],
    {
      'bot.js':
        "fs.readFileSync(__dirname + '/a.txt');\nconst url = new URL('./b.csv', import.meta.url);\nawait readFile(url);",
      'a.txt': '',
      'b.csv': '',
    },
  ],
  [
    'arguments and variables',
    ['./engine', '--book=openings.txt'],
    { engine: '#!/bin/sh', 'openings.txt': '', 'n.onnx': '' },
    { NET: 'n.onnx' },
  ],
])('a bot is made of its own files and no others: %s', async (_, command, files, env) => {
  const bot = botOf(command, { ...BYSTANDERS, ...files }, env);
  expect((await bot.names()).sort()).toEqual(Object.keys(files).sort());
  for (const name of Object.keys(files)) {
    const before = await bot.hashes();
    appendFileSync(join(bot.folder, name), '\n');
    expect(await bot.hashes(), name).not.toEqual(before);
  }
});

test.each([
  ['bot.py', 'open("seen.txt", "a").write("x")\nopen("seen.txt").read()'],
  [
    'bot.py',
    'NAME = "table.json"\nPATH = HERE / NAME\njson.load(open(PATH))\nwith open(\n  PATH,\n  "w",\n) as f: pass',
  ],
  ['bot.py', 'def keep(path): open(path, "a")\nkeep("seen.txt")\nload("cache.pkl")\nload("logs/a.txt")'],
  ['bot.py', 'sqlite3.connect("seen.db")\nload_dotenv(".env")\n"""Unlike "other.py".\nimport rival\n"""'],
  [
    'bot.js',
    "const file = path.join(__dirname, 'table.json');\nfs.readFileSync(file);\nfs.writeFileSync(file, '');",
  ],
  ['bot.sh', 'cat table.json\necho 1 >> "$DIR/table.json"\n[ -e seen.txt ]'],
  ['bot.sh', 'F=table.json\ncat "$F"\necho 1 > "$F"'],
])('what a bot writes is no part of it: %s %j', async (script, text) => {
  const written = { 'seen.txt': '', 'seen.db': '', 'table.json': '', 'cache.pkl': '', 'logs/a.txt': '' };
  const bot = botOf(['run', script, 'seen.txt'], { ...BYSTANDERS, ...written, [script]: text });
  expect(await bot.names()).toEqual([script]);
});

test('a bot of one file hashes as it did in release 0.1.0', async () => {
  const bot = botOf(['env/bin/python', './bot.py'], { 'bot.py': '', 'env/bin/python': '#!' });
  expect(await bot.hashes()).toEqual([
    ['./bot.py', 'e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855'],
  ]);
});

test('a module that appears later is found', async () => {
  const bot = botOf(['python3', 'bot.py'], { 'bot.py': 'import util' });
  expect(await bot.names()).toEqual(['bot.py']);
  writeFileSync(join(bot.folder, 'util.py'), '');
  expect(await bot.names()).toEqual(['bot.py', 'util.py']);
});

test('a chain of imports is followed to a limit', async () => {
  const chain = Array.from({ length: MAX_FILES + 50 }, (_, link) => [`m${link}.py`, `import m${link + 1}`]);
  expect(await botOf(['python3', 'm0.py'], Object.fromEntries(chain)).names()).toHaveLength(MAX_FILES);
});

test('any source can be traced', async () => {
  const pieces = fc.constantFrom(...'import |from |.|..|/|"|\'|\n|(|\\|\0|$|open|-m |bot.py|#|/*'.split('|'));
  const bot = botOf(['run', 'bot.py', 'bot.js', 'bot.sh'], {});
  await fc.assert(
    fc.asyncProperty(fc.array(pieces, { maxLength: 30 }), async (source) => {
      for (const name of ['bot.py', 'bot.js', 'bot.sh'])
        writeFileSync(join(bot.folder, name), source.join(''));
      expect(await bot.names()).toEqual(['bot.py', 'bot.js', 'bot.sh']);
    }),
    SEEDED,
  );
});
