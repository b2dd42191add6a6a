/** Helpers to read the parts of a caller's message and to build the parts of a reply. */
import { isPlainObject } from 'es-toolkit';
import { accept, missionPath, type Result, refuse } from '#contracts';
import type { Part } from '../skill.ts';
import type { Uploads } from './requests.ts';

export type Fields = Record<string, unknown>;

export function textOf(parts: readonly Part[], separator: string): string {
  return parts.flatMap((part) => (part.kind === 'text' ? part.text : [])).join(separator);
}

/** Merges the fields of all data parts. Drops nulls, which clients in typed languages send for unset fields. */
export function fieldsOf(parts: readonly Part[]): Fields {
  const entries = parts.flatMap((part) =>
    part.kind === 'data' && isPlainObject(part.data) ? Object.entries(part.data) : [],
  );
  return Object.fromEntries(entries.filter(([, value]) => value !== null && value !== undefined));
}

export function uploadsOf(parts: readonly Part[]): Result<Uploads> {
  const uploads: Uploads = [];
  for (const part of parts) {
    if (part.kind === 'link') return refuse(415, "Agora fetches no URL. Send the file's bytes in the part.");
    if (part.kind !== 'file') continue;
    const path = missionPath(part.name || `file-${uploads.length + 1}`);
    if (!path.ok) return path;
    if (path.value === '' || uploads.some((other) => other.path === path.value)) {
      return refuse(400, `Each file needs a name of its own, and ${JSON.stringify(path.value)} is none.`);
    }
    uploads.push({ path: path.value, base64: part.base64 });
  }
  return accept(uploads);
}

/** Builds a reply as a text part for people and models, plus a data part for programs. */
export function textAndData(text: string, data: object): Part[] {
  return [
    { kind: 'text', text },
    { kind: 'data', data },
  ];
}
