/** How a failed request to the gateway is reported by the `agora` command. */
import { AGENT_TOKEN_PREFIX, ApiClient, type ApiError, type ApiFailure } from '#contracts';
import type { FailureKind } from '../../stack/errors.ts';
import { inertLines } from '../terminal/text.ts';

/** A client whose error messages name the options and commands that would help. */
export function commandClient(url: string, token?: string): ApiClient {
  const api: ApiClient = new ApiClient(url, token, {
    describe: (failure) => describe(failure, api.url, token),
  });
  return api;
}

function describe(failure: ApiFailure, url: string, token?: string): string {
  if (failure.kind === 'no_answer') {
    return `Agora does not answer at ${url}. Start it with \`npm start\`, \`agora up\` or \`docker compose up\`, or name another with --url.`;
  }
  if (failure.kind === 'unexpected_answer') {
    return `The answer from ${url} (HTTP ${failure.status}) is not Agora's. Check the address, or name another with --url.`;
  }
  const lacksToken = failure.status === 401 && !token?.startsWith(AGENT_TOKEN_PREFIX);
  const remedy = lacksToken ? " Set AGORA_TOKEN to the stack's token, or give --token-file." : '';
  return inertLines(failure.detail) + remedy;
}

export function failureKindOf({ kind, status }: ApiError): FailureKind {
  if (kind === 'unexpected_answer' || status === null || status === 429 || status > 500) return 'unreachable';
  if (status === 401 || status === 403) return 'denied';
  return status === 500 ? 'failed' : 'usage';
}
