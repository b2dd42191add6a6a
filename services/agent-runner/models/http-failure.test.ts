import { expect, test } from 'vitest';
import { failureOfHttp } from './http-failure.ts';
import { HttpError } from './transport.ts';

const REMEDIES = { key: 'KEY', model: 'MODEL', address: 'ADDRESS', context: 'CONTEXT' };
const WAIT = { 'retry-after': '3' };

test.each<[number, string, string, string, Record<string, string>?]>([
  [
    402,
    'This request would exceed your available credits given in-flight requests',
    'outage',
    'under way',
    WAIT,
  ],
  [402, 'Payment required', 'refused', 'Add credit'],
  [400, 'Your credit balance is too low', 'refused', 'Add credit'],
  [429, 'insufficient_quota', 'quota', 'quota'],
  [403, 'Budget limit exceeded', 'quota', 'raise the limit'],
  [
    413,
    'It needs 9000 tokens, and the plan allows 6000 tokens per minute.',
    'too_large',
    'more tokens per minute',
    WAIT,
  ],
  [429, 'Request too large for this model on tokens per min (TPM)', 'too_large', 'more tokens per minute'],
  [429, 'Rate limit reached on tokens per minute (TPM)', 'outage', 'limiting requests'],
  [400, '"type":"exceed_context_size_error"', 'too_large', 'CONTEXT'],
  [400, 'the input length exceeds the context length', 'too_large', 'CONTEXT'],
  [
    400,
    'tool_use_failed, "failed_generation": "the context length of an invalid API key"',
    'bad_generation',
    'could not parse',
  ],
  [500, 'error parsing tool call: raw=', 'bad_generation', 'could not parse'],
  [400, 'tiny:latest does not support tools', 'refused', 'supports tools'],
  [500, 'tools param requires --jinja flag', 'refused', 'tool calling'],
  [404, 'No endpoints found that support tool use', 'refused', 'supports tools'],
  [404, 'No endpoints found matching your data policy', 'refused', 'privacy settings'],
  [500, 'model requires more system memory (12 GiB) than is available', 'refused', 'Lower "context_tokens"'],
  [400, '"tiny" does not support thinking', 'refused', 'Check "reasoning_effort" in'],
  [400, "Unsupported value: 'temperature' does not support 0", 'refused', 'Check "temperature" in'],
  [400, 'The model `old` has been decommissioned', 'refused', 'MODEL'],
  [400, 'Invalid prompt: your prompt was flagged', 'refused', 'safety filter'],
  [403, 'This model requires moderation, and the input was flagged', 'refused', 'safety filter'],
  [400, 'User location is not supported for the API use.', 'refused', 'region'],
  [400, 'API key not valid', 'refused', 'KEY'],
  [409, 'Conflict', 'outage', 'cannot take the call now'],
  [498, 'Flex tier capacity exceeded', 'outage', 'cannot take the call now'],
  [400, 'The model has crashed without additional information', 'outage', 'cannot take the call now'],
  [400, 'No.', 'outage', 'cannot take the call now', { 'x-should-retry': 'true' }],
  [400, 'Function call is missing a thought_signature', 'bad_history', 'conversation'],
  [500, 'Conversation roles must alternate user/assistant', 'bad_history', 'chat template'],
  [400, 'prompt token count of 140000 exceeds the limit of 128000', 'too_large', 'CONTEXT'],
  [400, 'Your request exceeded model token limit: 262144', 'too_large', 'CONTEXT'],
  [400, 'Range of input length should be [1, 30720]', 'too_large', 'CONTEXT'],
  [400, 'Prompt exceeds max length', 'too_large', 'CONTEXT'],
  [
    400,
    'Input length (9000 tokens) exceeds the maximum allowed length (8186 tokens)',
    'too_large',
    'CONTEXT',
  ],
  [422, '`inputs` tokens + `max_new_tokens` must be <= 8193', 'too_large', 'CONTEXT'],
  [400, '"code":"Arrearage","message":"Access denied"', 'refused', 'Add credit'],
  [403, "Your newly created team doesn't have any credits yet", 'refused', 'Add credit'],
  [429, 'Rate limit exceeded: free-models-per-day', 'quota', 'raise the limit'],
  [
    404,
    'No endpoints available matching your guardrail restrictions and data policy',
    'refused',
    'privacy settings',
  ],
  [400, 'No.', 'bad_request', 'doctor --try'],
  [307, '', 'refused', 'ADDRESS'],
])('HTTP %i "%s" is %s', (status, body, kind, words, headers) => {
  const failure = failureOfHttp(new HttpError(status, new Headers(headers), body), REMEDIES);
  expect(failure).toMatchObject({ kind, message: expect.stringContaining(words) });
});
