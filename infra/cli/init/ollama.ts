/** Lists the models of a running Ollama, without making it load any. */
import { isIPv6 } from 'node:net';
import { z } from 'zod';

const OLLAMA_PORT = 11_434;
const SCHEME_PORTS: Record<string, number> = { http: 80, https: 443 };
/** The loopback address for a client to use when OLLAMA_HOST names an "every interface" address. */
const LOOPBACK_FOR: Record<string, string> = { '0.0.0.0': '127.0.0.1', '[::]': '[::1]' };
const ANSWER_WITHIN_MS = 3000;
/** The most Ollama models to take, newest first. It is half of the limit on agents in agora.yaml. */
const MAX_MODELS = 100;

const listSchema = z.object({
  models: z
    .array(
      z.object({
        name: z.string(),
        remote_host: z.string().optional(),
        details: z.object({ family: z.string() }).catch({ family: '' }),
      }),
    )
    .nullable(),
});
const descriptionSchema = z.object({ capabilities: z.array(z.string()) });

export interface OllamaModel {
  model: string;
  callsTools: boolean;
  /** True if the model runs on Ollama's paid service, to which the local server only forwards calls. */
  isCloud: boolean;
}

/** Ollama's URL, read from OLLAMA_HOST as its own client does. Null if that is not a plain HTTP address. */
export function ollamaUrl({ OLLAMA_HOST = '' }: NodeJS.ProcessEnv): string | null {
  const text = OLLAMA_HOST.replace(/^[\s"']+|[\s"']+$/g, '').replace(/^ollama\.com$/, 'https://$&');
  const [, scheme, authority = '', path = ''] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(text) ?? [];
  const usualPort = scheme === undefined ? OLLAMA_PORT : SCHEME_PORTS[scheme];
  const [, host, port = ''] =
    /^(\[.*\]|[^:]*)(?::(.*))?$/s.exec(isIPv6(authority) ? `[${authority}]` : authority) ?? [];
  const isPort = /^\d+$/.test(port) && Number(port) <= 65_535;
  const address = `${scheme ?? 'http'}://${host || '127.0.0.1'}:${isPort ? port : usualPort}${path}`;
  if (usualPort === undefined || authority.includes('@') || !URL.canParse(address)) return null;
  const url = new URL(address);
  url.hostname = LOOPBACK_FOR[url.hostname] ?? url.hostname;
  return url.origin + url.pathname.replace(/\/+$/, '');
}

/** Returns the models that can chat, or null if no Ollama answers at `url`. */
export async function ollamaModels(url: string): Promise<OllamaModel[] | null> {
  const list = await answerOf(`${url}/api/tags`, listSchema);
  if (!list) return null;
  const described = (list.models ?? []).slice(0, MAX_MODELS).map(async ({ name, remote_host, details }) => {
    const { capabilities } = (await answerOf(`${url}/api/show`, descriptionSchema, { model: name })) ?? {};
    // An older Ollama lists no capabilities, so embedding models are recognised by name.
    const canChat = capabilities?.includes('completion') ?? !/embed|bert/i.test(`${name} ${details.family}`);
    const callsTools = capabilities?.includes('tools') ?? false;
    return canChat ? [{ model: name, callsTools, isCloud: Boolean(remote_host) }] : [];
  });
  return (await Promise.all(described)).flat();
}

async function answerOf<Answer>(
  url: string,
  schema: z.ZodType<Answer>,
  body?: object,
): Promise<Answer | null> {
  const request = body && { method: 'POST', body: JSON.stringify(body) };
  try {
    const signal = AbortSignal.timeout(ANSWER_WITHIN_MS);
    const response = await fetch(url, { ...request, redirect: 'error', signal });
    return schema.parse(await response.json());
  } catch {
    return null;
  }
}
