import { runningStackUrl } from '../../local/state.ts';
import { ApiClient } from './client.ts';

const DEFAULT_PORT = 8080;

/** A client for the stack that was named, else for that of `agora up`, else for where compose publishes. */
export async function connect(url: string | undefined, env: NodeJS.ProcessEnv): Promise<ApiClient> {
  const found = url ?? (await runningStackUrl(env)) ?? `http://127.0.0.1:${env.AGORA_PORT || DEFAULT_PORT}`;
  return new ApiClient(found, env.AGORA_TOKEN);
}
