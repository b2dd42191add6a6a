import { LegacyJsonRpcTransportHandler } from '@a2a-js/sdk/compat/v0_3/server';
import { A2A_ERROR_CODE } from '@a2a-js/sdk/errors';
import { JsonRpcTransportHandler, ServerCallContext } from '@a2a-js/sdk/server';
import type { Call } from '../core.ts';
import { INTERNAL_MESSAGE } from '../errors.ts';
import type { Envelope } from './envelope.ts';
import { Handler } from './handler.ts';
import { checkedParams } from './methods.ts';
import { answerSketch, isSketch } from './sketch.ts';

/** A response's body, or the frames of a stream. */
export type Answer = object | AsyncGenerator<object>;

export async function dispatch(call: Call, envelope: Envelope): Promise<Answer> {
  if (isSketch(envelope)) return answerSketch(call, envelope);
  const request = { ...envelope, params: checkedParams(call.version, envelope) };
  const Transport = call.version === '1.0' ? JsonRpcTransportHandler : LegacyJsonRpcTransportHandler;
  const context = new ServerCallContext({ requestedVersion: call.version });
  const answer: Answer = await new Transport(new Handler(call)).handle(request, context);
  if (isStream(answer)) return call.version === '0.3' ? markPausesFinal(answer) : answer;
  // The SDK puts an unexpected exception's text in its response. Rethrow, so that the text is logged and hidden.
  const error = errorOf(answer);
  if (error?.code !== A2A_ERROR_CODE.INTERNAL_ERROR || error.message === INTERNAL_MESSAGE) return answer;
  throw new Error(error.message);
}

export function isStream(answer: Answer): answer is AsyncGenerator<object> {
  return Symbol.asyncIterator in answer;
}

export function errorOf(body: object): { code: number; message: string } | undefined {
  return (body as { error?: { code: number; message: string } }).error;
}

/** In 0.3, `final` marks a stream's last frame. A stream also ends at input-required, so mark that frame too. */
async function* markPausesFinal(frames: AsyncGenerator<object>): AsyncGenerator<object> {
  for await (const frame of frames) {
    const { result } = frame as { result: { kind: string; status?: { state: string } } };
    const isPause = result.kind === 'status-update' && result.status?.state === 'input-required';
    yield isPause ? { ...frame, result: { ...result, final: true } } : frame;
  }
}
