import { readFile, stat } from 'node:fs/promises';
import { basename } from 'node:path';
import { isPlainObject } from 'es-toolkit';
import { type Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { ConfigError, decodeText, messageOf } from '#kit';
import { type AgentsFile, agentsFileSchema } from './definitions.ts';

const MAX_FILE_BYTES = 256 * 1024;
const MAX_REPORTED_PROBLEMS = 10;
const YAML_OPTIONS = { merge: true, logLevel: 'error' } as const;

/** Reads the agents file. A missing file counts as empty, unless it is `required` because AGORA_CONFIG names it. */
export async function readAgentsFile(path: string, required: boolean): Promise<string> {
  try {
    if ((await stat(path)).size > MAX_FILE_BYTES)
      throw new Error(`it is larger than ${MAX_FILE_BYTES / 1024} KiB`);
    return decodeText(await readFile(path));
  } catch (error) {
    const missing = error instanceof Error && 'code' in error && error.code === 'ENOENT';
    if (missing && !required) return '';
    throw new ConfigError(
      `Cannot read the agents file ${path}: ${missing ? 'AGORA_CONFIG names it, but it does not exist' : messageOf(error)}`,
    );
  }
}

/** Throws a `ConfigError` with one line for each problem. The error quotes no value, because a value may be a key. */
export function parseAgentsFile(source: string, path: string): AgentsFile {
  const lineCounter = new LineCounter();
  const fail = (problems: { offset: number; message: string }[]): never => {
    const lines = problems
      .slice(0, MAX_REPORTED_PROBLEMS)
      .map(
        ({ offset, message }) => `${basename(path)}, line ${lineCounter.linePos(offset).line}: ${message}`,
      );
    throw new ConfigError(lines.join('\n'));
  };
  const yaml = withPlainSpacing(source);
  const options = { ...YAML_OPTIONS, schema: 'failsafe', prettyErrors: false, lineCounter };
  const document = parseDocument(yaml, options);
  const [syntax] = document.errors;
  if (syntax) return fail([{ offset: syntax.pos[0], message: withoutQuotation(syntax.message) }]);
  let content: unknown;
  try {
    content = document.toJS();
    if (source.includes('extra_body')) keepTypesInExtraBody(content, yaml);
  } catch (error) {
    return fail([{ offset: Math.max(0, source.indexOf('*')), message: withoutQuotation(messageOf(error)) }]);
  }
  const parsed = agentsFileSchema.safeParse(content);
  return parsed.success ? parsed.data : fail(parsed.error.issues.map((issue) => locate(document, issue)));
}

/** Takes `extra_body` from a second, typed parse of the YAML, because providers distinguish 20 from "20". */
function keepTypesInExtraBody(content: unknown, yaml: string): void {
  const typed: unknown = parseDocument(yaml, { ...YAML_OPTIONS, schema: 'core', stringKeys: true }).toJS();
  if (!isPlainObject(content) || !isPlainObject(typed) || !isPlainObject(content.agents)) return;
  for (const [id, agent] of Object.entries(content.agents)) {
    if (isPlainObject(agent) && 'extra_body' in agent) agent.extra_body = typed.agents?.[id]?.extra_body;
  }
}

/** Normalises line endings, and replaces the no-break spaces in YAML that was copied from a web page. */
function withPlainSpacing(source: string): string {
  return source
    .replace(/\r\n?/g, '\n')
    .replace(/(^|[:,-])[ \u00a0]+/gm, (run) => run.replaceAll('\u00a0', ' '));
}

function withoutQuotation(message: string): string {
  return message.split(': ')[0] ?? message;
}

/** Shortens a YAML key for an error message. Without a space, as in `API_KEY:sk-123`, the key contains the secret. */
function startOfKey(key: PropertyKey): string {
  return String(key).replace(/^([\w.-]{0,64})(?:[^\w.-].*|(?<=.{64}).+)$/s, '$1…');
}

function locate(document: Document, issue: z.core.$ZodIssue): { offset: number; message: string } {
  const path = issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
  const message = issue.code === 'invalid_key' ? (issue.issues[0]?.message ?? issue.message) : issue.message;
  return {
    offset: offsetOf(document, path),
    message: path.length > 0 ? `${path.map(startOfKey).join('.')}: ${message}` : message,
  };
}

/** The offset of a field in the file, or of its nearest ancestor if the field is missing. */
function offsetOf(document: Document, path: readonly PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const step = path.at(-1);
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === step)?.key
    : isSeq(parent) && parent.items[Number(step)];
  return (isNode(node) ? node.range?.[0] : undefined) ?? offsetOf(document, path.slice(0, -1));
}
