import type { ApiClient } from '../api/client.ts';
import { connect } from '../api/connect.ts';
import { jsonText } from '../terminal/text.ts';
import { Hints } from './hints.ts';

/** What every squad command works with. */
export interface Terminal {
  api: ApiClient;
  hints: Hints;
  json: boolean;
}

export async function openTerminal({
  url,
  json = false,
}: {
  url?: string;
  json?: boolean;
}): Promise<Terminal> {
  return { api: await connect(url, process.env), hints: new Hints(process.env, url), json };
}

export function print({ json }: Terminal, value: unknown, text: string): void {
  console.log(json ? jsonText(value) : text);
}
