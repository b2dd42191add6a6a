/**
 * Finds the modules and files that a bot's source code refers to. It uses regexes instead of parsers so that it works
 * for any language. False matches are harmless, because trace.ts drops names that are not files.
 */
import { extname } from 'node:path';

export type Language = 'python' | 'shell' | 'other';

/** A string, or a word of a command, that may be a file's name. */
export interface Mention {
  path: string;
  /** How the source uses the file, or `unknown` if that cannot be told. */
  use: 'import' | 'read' | 'write' | 'unknown';
}

export interface References {
  /** Python modules as they are imported, such as `engine.search` or `..util`. */
  modules: string[];
  /** Python modules that a command runs, as in `python -m mybot`. */
  mains: string[];
  mentions: Mention[];
  changesImportPath: boolean;
}

const MAX_MENTIONS = 500;
const MAX_LINE_LENGTH = 2000;
/** Through how many assignments a file's name is followed, as in `NAME = "a.json"`, `PATH = HERE / NAME`. */
const MAX_ALIAS_STEPS = 3;

const STRING = /"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}'|`[^`\n]{0,2000}`/g;
const HASH_COMMENT = new RegExp(`"""[^]*?"""|'''[^]*?'''|(${STRING.source})|(?<!\\S)#.*`, 'g');
const SLASH_COMMENT = new RegExp(`(${STRING.source})|/\\*[^]*?(?:\\*/|$)|(?<!\\S)(?://|# ).*`, 'g');

const WRITE_MODE = /[oO]pen\w*\(.*["'](?:[wax][bt]?\+?|rb?\+b?)["']/;
const WRITE_CALL =
  /(?:write_?(?:text|bytes|file|stream|json)|append_?file|file_put|file\.?write|FileHandler|basicConfig|shelve\.open|to_csv|save|joblib\.dump|(?:os|shutil)\.(?:replace|rename|move))\w{0,20}\(/i;
const READ_CALL =
  /(?:open|read|load|from_?(?:file|pretrained)|InferenceSession|run|spawn|exec|check_output)\w{0,20}\(/i;
const IMPORTS = /\b(?:from|import|require|require_relative|require_once|dofile|include)\s*\(?\s*$/;
const VARIABLE = /(?<=^|[^.\w]|self\.|this\.)\w+/g;
const ASSIGNED = /^\s*(?:(?:export|const|let|var|local|final)\s+)*(?:\w+\.)?\$?(\w+)\s*(?::[^=]*)?=(?!=)/;

export function languageOf(path: string, text: string): Language {
  const shebang = /^#!.*/.exec(text)?.[0] ?? '';
  if (extname(path) === '.py' || shebang.includes('python')) return 'python';
  return /^\.(sh|bash)$/.test(extname(path)) || /\b(ba|da|z)?sh\b/.test(shebang) ? 'shell' : 'other';
}

export function referencesIn(text: string, language: Language): References {
  const code = text.replace(language === 'other' ? SLASH_COMMENT : HASH_COMMENT, '$1');
  if (language === 'shell') return referencesInShell(code);
  // Join a call or a list that spans several lines, so that a file's name is on the line of the call that uses it.
  const lines = linesOf(code.replace(/([(,[])[ \t]*\r?\n\s*/g, '$1 '));
  const [written, read] = [writes, reads].map((verb) => namesUsedBy(verb, lines));
  const mentions = lines.flatMap((line) => {
    const name = pathNamedIn(line) ?? '';
    const isWritten = writes(line) || written?.has(name);
    return mentionsIn(line, isWritten ? 'write' : reads(line) || read?.has(name) ? 'read' : 'unknown');
  });
  return {
    modules: language === 'python' ? lines.flatMap(modulesIn) : [],
    mains: [],
    mentions: bounded(mentions),
    changesImportPath: /sys\.path|addsitedir/.test(code),
  };
}

/** The files and Python modules that a command line names. How the program uses each file is unknown. */
export function referencesInCommand(words: readonly string[]): References {
  return {
    modules: [],
    mains: words.filter((_, place) => words[place - 1] === '-m'),
    mentions: bounded(words.map((word) => ({ path: pathIn(word.replace(/^[\w-]+=/, '')), use: 'unknown' }))),
    changesImportPath: false,
  };
}

function referencesInShell(code: string): References {
  const plain = linesOf(code.replace(/\\\r?\n/g, ' '))
    .join('\n')
    .replace(/["']/g, '');
  const values = new Map([...plain.matchAll(/\b(\w+)=(.+)/g)].map(([, name, value]) => [name, value]));
  const expanded = (word: string): string => values.get(/^\$\{?(\w+)\}?$/.exec(word)?.[1]) ?? word;
  const bare = (path: string): string => path.replace(/^\//, '');
  const pathsBehind = (marker: RegExp): Set<string> =>
    new Set([...plain.matchAll(marker)].map(([, word = '']) => bare(pathIn(expanded(word).trim()))));
  const written = pathsBehind(/(?:>+|\btee (?:-a )?|\btouch )\s*((?:\$\(.*?\))?[^\s;|&)]+)/g);
  const read = pathsBehind(/(?:<|\bcat |\bsource )\s*((?:\$\(.*?\))?[^\s;|&)]+)/g);
  const references = referencesInCommand(plain.split(/[\s;|&()<>:`]+/).filter(Boolean));
  const mentions = references.mentions.map(({ path, use }): Mention => {
    return { path, use: written.has(bare(path)) ? 'write' : read.has(bare(path)) ? 'read' : use };
  });
  return { ...references, mentions, changesImportPath: plain.includes('PYTHONPATH') };
}

function linesOf(code: string): string[] {
  return code.split(/[\n;]/).map((line) => line.slice(0, MAX_LINE_LENGTH));
}

function writes(line: string): boolean {
  return WRITE_MODE.test(line) || WRITE_CALL.test(line);
}

function reads(line: string): boolean {
  return READ_CALL.test(line);
}

/**
 * The variable that this line may assign a path to. A line that reads a file assigns its content, so does not count.
 */
function pathNamedIn(line: string): string | undefined {
  return reads(line) ? undefined : ASSIGNED.exec(line)?.[1];
}

/** The variables that appear in the lines that `uses` accepts, and the variables that those were assigned from. */
function namesUsedBy(uses: (line: string) => boolean, lines: readonly string[]): Set<string> {
  const namesIn = (line: string): string[] =>
    line.replace(ASSIGNED, '').replace(STRING, '').match(VARIABLE) ?? [];
  const names = new Set(lines.filter(uses).flatMap(namesIn));
  for (let step = 0; step < MAX_ALIAS_STEPS; step++) {
    const reached = lines.filter((line) => names.has(pathNamedIn(line) ?? ''));
    for (const name of reached.flatMap(namesIn)) names.add(name);
  }
  return names;
}

function mentionsIn(line: string, use: Mention['use']): Mention[] {
  const mentions: Mention[] = [];
  let [previous, end] = ['', 0];
  for (const { 0: quoted, index } of line.matchAll(STRING)) {
    const [path, between] = [pathIn(quoted.slice(1, -1)), line.slice(end, index)];
    mentions.push(IMPORTS.test(between) ? { path: quoted.slice(1, -1), use: 'import' } : { path, use });
    // Join adjacent strings into one path, as in `join(HERE, "data", "book.json")` or `HERE / "data" / "book.json"`.
    previous = previous && /^\s*[,/]\s*$/.test(between) ? `${previous}/${path}` : path;
    if (previous !== path && previous.split('/').length <= 4) mentions.push({ path: previous, use });
    end = index + quoted.length;
  }
  return mentions;
}

function modulesIn(line: string): string[] {
  const [, from, imported] = /(?:^|:)\s*(?:from\s+([\w.]+)\s+)?import\b(.+)/.exec(line) ?? [];
  const names = imported?.replace(/\s+as\s+\w+/g, '').match(/[\w.]+/g) ?? [];
  // In `from a import b`, `b` may be a submodule, so list `a.b` too.
  if (from) return [from, ...names.map((name) => (from.endsWith('.') ? from + name : `${from}.${name}`))];
  return [...names, ...(/(?<=(?:import_module|__import__)\(\s*["'])[\w.]+/.exec(line) ?? [])];
}

/** Drops the variable or `.` that starts a path: `$DIR/book.json` and `./book.json` both give `/book.json`. */
function pathIn(text: string): string {
  return text.replace(/^(?:.*(?:[})]|\$\w+)|\.)?\//, '/');
}

function bounded(mentions: readonly Mention[]): Mention[] {
  const paths = mentions.filter(({ path }) => /^[^\0\n]{1,255}$/.test(path) && !/^[\d\s]+$/.test(path));
  const distinct = new Map(paths.map((mention) => [`${mention.use} ${mention.path}`, mention]));
  // Sort imports and names with an extension first, so that MAX_MENTIONS cuts off only less likely file names.
  const isLikely = ({ path, use }: Mention): number => Number(use === 'import' || /\.\w+$/.test(path));
  return [...distinct.values()].sort((a, b) => isLikely(b) - isLikely(a)).slice(0, MAX_MENTIONS);
}
