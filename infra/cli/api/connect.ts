import { setFlagsFromString } from 'node:v8';
import { runningStackUrl } from '../../local/state.ts';
import { ApiClient } from './client.ts';

const DEFAULT_PORT = 8080;

/** A client for the stack that was named, else for that of `agora up`, else for where compose publishes. */
export async function connect(url: string | undefined, env: NodeJS.ProcessEnv): Promise<ApiClient> {
  skipOptimisingFetch();
  const found = url ?? (await runningStackUrl(env)) ?? `http://127.0.0.1:${env.AGORA_PORT || DEFAULT_PORT}`;
  return new ApiClient(found, env.AGORA_TOKEN);
}

/** V8 would optimise the WebAssembly in fetch after its first answer, and a short command's exit would wait for that. */
function skipOptimisingFetch(): void {
  // This loads fetch. Once a flag has changed, Node can no longer use its compiled copy.
  void Response;
  setFlagsFromString('--wasm-tiering-budget=2000000000');
}
