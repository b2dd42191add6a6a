import { expect, test } from 'vitest';
import { providerFaultOf } from './fault.ts';

const faultOf = (text: string, status?: number) => providerFaultOf({ text, status }, 'Log in.');

test.each<[string, number?]>([
  ['API Error: Request rejected (429)', 429],
  ['Server is temporarily limiting requests (not your usage limit)', 429],
  ['Resource has been exhausted (e.g. check quota).', 429],
  ["Sorry, you've hit your rate limit.", 429],
  ['The model is not available right now.', 503],
  ['Overloaded', 529],
  ['Request Timeout', 408],
  ['API Error: Connection dropped (ECONNRESET).'],
  ['exception TypeError: fetch failed sending request'],
  ['getaddrinfo ENOTFOUND api.example'],
  ['stream disconnected before completion: error sending request'],
  ['We’re currently experiencing high demand, which may cause temporary errors.'],
  ['Selected model is at capacity. Please try a different model.'],
])('may pass: %s', (text, status) => {
  expect(faultOf(text, status)?.kind).toBe('provider_unavailable');
});

test.each<[string, RegExp, number?]>([
  ['Not logged in · Please run /login', /login for this agent\. Log in\.$/],
  ['API key not valid. Please pass a valid API key.', /login/, 400],
  ['Your access token could not be refreshed because your refresh token was already used.', /login/],
  ['Credit balance is too low', /used up/, 400],
  ["You've hit your session limit · resets 3pm", /used up/, 429],
  ['You’ve hit your usage limit. Try again later.', /used up/],
  ['Quota exceeded. Check your plan and billing details.', /used up/],
  ['You have exhausted your daily quota on this model.', /used up/, 429],
  ['Quota exceeded for metric: requests, limit: 0. Please retry in 20s.', /used up/, 429],
  ['Your quota will reset after 7h12m3s.', /used up/, 429],
  ['Payment Required', /used up/, 402],
  ['Error: Model "gpt-1" from --model flag is not available.', /this model/],
  ["The 'gpt-1' model is not supported when using Codex with a ChatGPT account.", /this model/, 400],
  ['Forbidden in your region', /refused the request \(HTTP 403\)/, 403],
])('will not pass: %s', (text, message, status) => {
  expect(faultOf(text, status)).toEqual({
    kind: 'provider_refused',
    message: expect.stringMatching(message),
  });
});

test.each([
  ['You exceeded your current quota. Please retry in 3.5s.', 3500],
  ['Rate limit reached. Please try again in 250ms.', 250],
  ['Your quota will reset after 2s.', 2000],
])('says how long to wait: %s', (text, retry_after_ms) => {
  expect(faultOf(text, 429)).toMatchObject({ kind: 'provider_unavailable', retry_after_ms });
});

test.each(['TypeError: undefined is not a function', 'The response exceeded the output token maximum.', ''])(
  "is not the provider's: %s",
  (text) => expect(faultOf(text)).toBeNull(),
);
