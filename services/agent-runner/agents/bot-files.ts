import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { glob } from 'tinyglobby';

const SCRIPT = /\.(py|[cm]?[jt]s|sh|bash|rb|pl|php|lua|jar|java|go|jl|r|exs|hs|swift|kts|dart|dll|wasm)$/i;
const MAX_FILES = 1000;

/**
 * Hashes what a command bot is made of: the scripts that its command names, or else its program if that is
 * given by a path, and whatever `patterns` match. Other arguments are left out, since a bot may write to them.
 */
export class BotFiles {
  readonly #folder: string;
  readonly #named: string[];
  readonly #patterns: string[];
  readonly #known = new Map<string, { stamp: string; hash: string }>();

  constructor([program, ...args]: readonly [string, ...string[]], folder: string, patterns: string[]) {
    const scripts = [program, ...args].filter((word) => SCRIPT.test(word));
    this.#named = scripts.length === 0 && program.includes('/') ? [program] : scripts;
    this.#folder = folder;
    this.#patterns = patterns;
  }

  async hashes(): Promise<[name: string, hash: string | null][]> {
    const matched = this.#patterns.length > 0 ? await glob(this.#patterns, { cwd: this.#folder }) : [];
    const names = [...new Set([...this.#named, ...matched.sort().slice(0, MAX_FILES)])];
    const hashes: [string, string | null][] = [];
    // A file that cannot be read counts as absent. The bot will say so when it runs.
    for (const name of names)
      hashes.push([name, await this.#hash(resolve(this.#folder, name)).catch(() => null)]);
    return hashes;
  }

  async #hash(path: string): Promise<string | null> {
    const file = await stat(path);
    if (!file.isFile()) return null;
    const stamp = `${file.ino} ${file.size} ${file.ctimeMs}`;
    const known = this.#known.get(path);
    if (known?.stamp === stamp) return known.hash;
    const sha = createHash('sha256');
    await pipeline(createReadStream(path), sha);
    const hash = sha.digest('hex');
    this.#known.set(path, { stamp, hash });
    return hash;
  }
}
