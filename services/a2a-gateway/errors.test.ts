import { toJsonRpcError } from '@a2a-js/sdk/errors';
import { expect, test } from 'vitest';
import { refuse } from '#contracts';
import { BusDownError, errorOf } from '#kit';
import type { Core } from './core.ts';
import { httpStatusOf, toClientError } from './errors.ts';

test.each([new BusDownError(), errorOf(refuse(503, 'The game-engine service is not running.').problem)])(
  'an outage in mid-request is a 503: $message',
  async (error) => {
    const { code } = toJsonRpcError(await toClientError({} as Core, error));
    expect([code, httpStatusOf(code)]).toEqual([-31_503, 503]);
  },
);
