/**
 * Finds a bot's files by following the references in its command and source code. No folder is listed, so a large
 * folder costs nothing and other bots' files are never included. Files that the bot may write are left out, because
 * they would change the `config_id` on every move.
 */

import { readFileSync, type Stats, statSync } from 'node:fs';
import { basename, delimiter, dirname, extname, join, relative, resolve } from 'node:path';
import { attempt } from 'es-toolkit';
import { LRUCache } from 'lru-cache';
import { languageOf, type Mention, type References, referencesIn, referencesInCommand } from './source.ts';

export const SCRIPT =
  /\.(py|[cm]?[jt]s|sh|bash|rb|pl|php|lua|jar|java|go|jl|r|exs|hs|swift|kts|dart|dll|wasm)$/i;
export const MAX_FILES = 1000;
const MAX_LOOKUPS = 20_000;
const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_FOLDERS = 8;

const COMPILED = /\.(jar|dll|wasm|so|dylib|node)$/i;
const WEIGHTS = /\.(pth?|onnx|np[yz]|safetensors|gguf|h5|keras|ckpt|tflite|joblib|nnue|bin|pkl)$/i;
const INPUT_NAME = /weight|book|opening|model|param|config|setting|policy|network|table/i;
const OUTPUT_NAME =
  /cache|(?<![a-z])(logs?|logfile|te?mp|memo|out|output|debug|trace|stats|history|lock|pid)(?![a-z])/i;
const OUTPUT_FOLDER = /(^|\/)\.?(logs?|cache|te?mp)$/i;
/** Paths that never belong to a bot: installed packages, system files, .env files and agora.yaml. */
const FOREIGN =
  /\/(node_modules|site-packages|\.?venv)\/|^\/(dev(?!\/shm\/)|proc|sys|etc|bin|usr\/(local\/)?(bin|lib))\/|\/(\.env[^/]*|agora\.yaml)$/;
const MODULE_ENDINGS = ['', '.js', '.ts', '.json', '/index.js', '/index.ts'];

const parsed = new LRUCache<string, { stamp: string; references: References }>({ max: 4 * MAX_FILES });

export interface Launch {
  command: readonly [string, ...string[]];
  folder: string;
  /** The bot's own environment variables, without the secret ones. */
  env: Readonly<Record<string, string>>;
}

/** The folders in which the references of one source file are looked up. */
interface Scope {
  /** The folder that contains the source file. */
  home: string;
  /** The folders that may be the bot's working directory. */
  folders: string[];
  importPath: string[];
}

export function stampOf({ ino, size, ctimeMs }: Stats): string {
  return `${ino} ${size} ${ctimeMs}`;
}

/**
 * The absolute paths of a bot's files. Synchronous, because the work is mostly `stat`, which is much faster that way.
 */
export function traceBot(launch: Launch): string[] {
  return new Trace(launch).run();
}

class Trace {
  readonly #launch: Launch;
  readonly #stats = new Map<string, Stats | undefined>();
  readonly #code = new Map<string, Scope>();
  readonly #data = new Map<string, Set<Mention['use']>>();
  #lookups = 0;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  run(): string[] {
    this.#followCommand();
    // `#follow` adds files to `#code` during this loop, and a Map's iterator visits those too.
    for (const [path, scope] of this.#code) {
      const references = this.#referencesOf(path);
      if (references) this.#follow(references, scope, extname(path));
    }
    const inputs = [...this.#data].filter(([path, uses]) => this.#isInput(path, uses)).map(([path]) => path);
    return [...this.#code.keys(), ...inputs].slice(0, MAX_FILES);
  }

  #followCommand(): void {
    const { command, folder, env } = this.#launch;
    const pythonPath = (env.PYTHONPATH ?? process.env.PYTHONPATH)?.split(delimiter) ?? [];
    const scope = {
      home: folder,
      folders: [folder],
      importPath: pythonPath.map((path) => resolve(folder, path)),
    };
    this.#follow(referencesInCommand([...command, ...Object.values(env)]), scope);
    const [program, ...args] = command;
    const inline = args.find((_, place) => /^(-[a-z]*c|-e|--eval)$/.test(args[place - 1] ?? ''));
    const isPython = basename(program).startsWith('python');
    if (inline !== undefined) {
      const language = isPython ? 'python' : program.endsWith('sh') ? 'shell' : 'other';
      this.#follow(referencesIn(inline, language), { ...scope, importPath: [folder, ...scope.importPath] });
    }
    // Handle a target that has no extension, as in `python mybot` and `node mybot`.
    const [target = ''] = args;
    if (/^(python|node)/.test(basename(program)) && /^[^-]/.test(target) && !SCRIPT.test(target)) {
      const endings = isPython ? ['', '/__main__.py'] : MODULE_ENDINGS;
      this.#addProgram(this.#firstFile(endings.map((ending) => resolve(folder, target) + ending)), scope);
    }
  }

  #follow(references: References, outer: Scope, extension = ''): void {
    const { modules, mains, mentions, changesImportPath } = references;
    const bases = [...new Set([outer.home, ...outer.folders])];
    const named = mentions
      .filter(({ path, use }) => use !== 'import' && extname(path) === '' && path !== '/')
      .flatMap(({ path }) => placesOf(path, bases))
      .filter((path) => this.#stat(path)?.isDirectory());
    const folders = [...new Set([...bases, ...named])].slice(0, MAX_FOLDERS);
    const importPath = changesImportPath
      ? [...new Set([...outer.importPath, ...folders, dirname(outer.home)])].slice(0, 2 * MAX_FOLDERS)
      : outer.importPath;
    const scope = { ...outer, folders, importPath };
    for (const name of modules) this.#importPython(name, scope);
    for (const name of mains) {
      const roots = [...folders, ...importPath, join(this.#launch.folder, 'src')];
      this.#importPython(`${name}.__main__`, { ...scope, importPath: roots });
    }
    for (const mention of mentions) {
      if (mention.use === 'import') this.#importFile(mention.path, extension, scope);
      else this.#addMention(mention, scope);
    }
  }

  /** Adds a Python module and its parent packages, from the first folder on the import path that has any of them. */
  #importPython(name: string, scope: Scope): void {
    const dots = /^\.*/.exec(name)?.[0].length ?? 0;
    const parts = name.split('.').filter(Boolean);
    for (const root of dots > 0 ? [resolve(scope.home, '../'.repeat(dots - 1))] : scope.importPath) {
      const stems = parts.map((_, depth) => join(root, ...parts.slice(0, depth + 1)));
      const files = (dots > 0 ? [root, ...stems] : stems).flatMap(
        (stem) => this.#firstFile([`${stem}/__init__.py`, `${stem}.py`]) ?? [],
      );
      for (const file of files) this.#addCode(file, scope);
      if (files.length > 0) return;
    }
  }

  #importFile(name: string, extension: string, scope: Scope): void {
    const isNode = /^(\.[cm]?[jt]s)?$/.test(extension);
    if (isNode && !/^[./]/.test(name)) return;
    const stem = resolve(scope.home, name);
    const candidates = isNode
      ? [...MODULE_ENDINGS.map((ending) => stem + ending), stem.replace(/js$/, 'ts')]
      : [stem, stem + extension];
    this.#addCode(this.#firstFile(candidates), scope);
  }

  #addMention({ path: name, use }: Mention, scope: Scope): void {
    // Skip a word with no dot or slash, because it would match a file only by chance.
    if (!/[./]/.test(name)) return;
    const path = this.#firstFile(placesOf(name, scope.folders));
    if (!path) return;
    const isProgram = extname(path) === '' && ((this.#stat(path)?.mode ?? 0) & 0o111) !== 0;
    const isInstalled =
      isProgram && basename(dirname(path)) === 'bin' && /^(python|node)/.test(basename(path));
    if (isInstalled) return;
    if (use !== 'write' && (isProgram || SCRIPT.test(path) || COMPILED.test(path)))
      this.#addProgram(path, scope);
    else this.#data.set(path, (this.#data.get(path) ?? new Set<Mention['use']>()).add(use));
  }

  #addProgram(path: string | undefined, scope: Scope): void {
    if (path) this.#addCode(path, { ...scope, importPath: [dirname(path), ...scope.importPath] });
  }

  #addCode(path: string | undefined, scope: Scope): void {
    if (path && !this.#code.has(path) && this.#code.size < MAX_FILES)
      this.#code.set(path, { ...scope, home: dirname(path) });
  }

  #isInput(path: string, uses: ReadonlySet<Mention['use']>): boolean {
    const [name, folder] = [basename(path), dirname(relative(this.#launch.folder, path))];
    if (uses.has('write') || OUTPUT_NAME.test(name) || OUTPUT_FOLDER.test(folder)) return false;
    return uses.has('read') || WEIGHTS.test(name) || INPUT_NAME.test(name);
  }

  #referencesOf(path: string): References | null {
    const file = this.#stat(path);
    if (!file || file.size > MAX_SOURCE_BYTES || COMPILED.test(path) || path.endsWith('.json')) return null;
    const [stamp, known] = [stampOf(file), parsed.get(path)];
    if (known?.stamp === stamp) return known.references;
    // Treat an unreadable file as empty. The bot itself will report the problem when it runs.
    const text = attempt(() => readFileSync(path, 'utf8'))[1] ?? '';
    const references = referencesIn(text.includes('\0') ? '' : text, languageOf(path, text));
    parsed.set(path, { stamp, references });
    return references;
  }

  #firstFile(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.#stat(path)?.isFile() && !FOREIGN.test(path));
  }

  #stat(path: string): Stats | undefined {
    if (!this.#stats.has(path) && this.#lookups++ < MAX_LOOKUPS)
      this.#stats.set(path, attempt(() => statSync(path, { throwIfNoEntry: false }))[1] ?? undefined);
    return this.#stats.get(path);
  }
}

/** The paths that a name may mean. A leading slash may be absolute, or come from `__dirname + '/book.json'`. */
function placesOf(name: string, folders: readonly string[]): string[] {
  const below = folders.map((folder) => resolve(join(folder, name)));
  return name.startsWith('/') ? [...below, resolve(name)] : below;
}
