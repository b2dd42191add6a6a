/** Converts between the skills' parts and states and those of the A2A protocol. */
import type { Part as SdkPart } from '@a2a-js/sdk';
import type { Part, TaskState } from '../skill.ts';

export const STATE_NAMES: Record<TaskState, string> = {
  submitted: 'TASK_STATE_SUBMITTED',
  working: 'TASK_STATE_WORKING',
  'input-required': 'TASK_STATE_INPUT_REQUIRED',
  completed: 'TASK_STATE_COMPLETED',
  failed: 'TASK_STATE_FAILED',
  canceled: 'TASK_STATE_CANCELED',
  rejected: 'TASK_STATE_REJECTED',
};

export function stateNamed(name: string): TaskState | undefined {
  return (Object.keys(STATE_NAMES) as TaskState[]).find((state) => STATE_NAMES[state] === name);
}

/** Converts a part to A2A 1.0's JSON. */
export function toWirePart(part: Part): object {
  if (part.kind === 'text') return { text: part.text };
  if (part.kind === 'data') return { data: part.data ?? {} };
  const content = part.kind === 'file' ? { raw: part.base64 } : { url: part.url };
  return { ...content, filename: part.name, mediaType: part.mediaType };
}

export function toPlainPart({ content, filename, mediaType }: SdkPart): Part {
  const about = { ...(filename && { name: filename }), ...(mediaType && { mediaType }) };
  switch (content?.$case) {
    case 'text':
      return { kind: 'text', text: content.value };
    case 'raw':
      return { kind: 'file', ...about, base64: content.value.toString('base64') };
    case 'url':
      return { kind: 'link', ...about, url: content.value };
    default:
      return { kind: 'data', data: content?.value ?? null };
  }
}
