/** Feeds `FileFilter` from the disk: git's ignore files, and the start of each file, to detect keys. */
import { createReadStream, existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { text } from 'node:stream/consumers';
import { FileFilter, KEY_SEARCH_BYTES, type LeftOutReason } from '#contracts';

/** Decides which files `--files` leaves out. Every path passed to it must be absolute. */
export class FolderFilter {
  /** The repository that holds the folder, or else the folder itself. No ignore file above it counts. */
  readonly #top: string;
  readonly #rule: FileFilter;
  readonly #readFolders = new Set<string>();

  private constructor(top: string, asked: string[]) {
    this.#top = top;
    this.#rule = new FileFilter(asked);
  }

  static async open(folder: string, asked: readonly string[]): Promise<FolderFilter> {
    const top = repositoryOf(folder) ?? folder;
    const names = asked.map(async (path) => nameOf(top, path, (await stat(path)).isDirectory()));
    return new FolderFilter(top, await Promise.all(names));
  }

  async whyLeftOut(path: string): Promise<LeftOutReason | null> {
    if (path !== this.#top) await this.#readRules(dirname(path));
    const found = await stat(path).catch(() => null);
    const name = nameOf(this.#top, path, found?.isDirectory() ?? false);
    const byName = this.#rule.whyLeftOut(name);
    if (byName || !found?.isFile()) return byName;
    return this.#rule.whyLeftOut(name, await text(createReadStream(path, { end: KEY_SEARCH_BYTES })));
  }

  leadsToAsked(folder: string): boolean {
    return this.#rule.leadsToAsked(nameOf(this.#top, folder, true));
  }

  async #readRules(folder: string): Promise<void> {
    if (this.#readFolders.has(folder)) return;
    this.#readFolders.add(folder);
    if (folder !== this.#top) await this.#readRules(dirname(folder));
    const excludes = existsSync(join(folder, '.git')) ? await excludeFilesOf(folder) : [];
    for (const file of [...excludes, join(folder, '.gitignore')]) {
      const found = await stat(file).catch(() => null);
      if (found?.isFile())
        this.#rule.addIgnoreFile(nameOf(this.#top, folder, true), await readFile(file, 'utf8'));
    }
  }
}

/** The path relative to the parent of `top`, so that the filter also sees a top folder with a name such as .aws. */
function nameOf(top: string, path: string, isFolder: boolean): string {
  return relative(dirname(top), path).split(sep).join('/') + (isFolder ? '/' : '');
}

function repositoryOf(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : repositoryOf(dirname(folder));
}

/** The user's global git ignore file and the repository's info/exclude. Git is asked, since both can be moved. */
async function excludeFilesOf(repository: string): Promise<string[]> {
  const { execa } = await import('execa');
  const git = async (...words: string[]): Promise<string | undefined> =>
    (await execa('git', words, { cwd: repository, reject: false })).stdout;
  const configHome = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return [
    (await git('config', '--path', 'core.excludesFile')) || join(configHome, 'git/ignore'),
    (await git('rev-parse', '--git-path', 'info/exclude')) || '.git/info/exclude',
  ].map((path) => resolve(repository, path));
}
