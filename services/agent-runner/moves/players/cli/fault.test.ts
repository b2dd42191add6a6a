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
  ['Forbidden in your region', /denies this account access \(HTTP 403\)/, 403],
  ['This model models/m is no longer available to new users.', /does not offer this model/, 400],
  ['User location is not supported for the API use.', /region/, 400],
  ['Country, region, or territory not supported', /region/, 403],
  [
    'Access blocked by Cloudflare. This usually happens when connecting from a restricted region',
    /region/,
    403,
  ],
  ['IneligibleTierError: not eligible because it is not currently available in your location.', /region/],
  ['IneligibleTierError: This client is no longer supported', /personal accounts\. Set GEMINI_API_KEY/],
  ['This account requires setting the GOOGLE_CLOUD_PROJECT env var.', /needs a project/, 401],
  ['Account validation required: Verify your account.', /wants it verified/],
  ['This organization has been disabled.', /suspended/, 400],
  ["Your account is on hold and can't use Claude Code.", /suspended/, 403],
  [
    'Claude Opus is not available with the Claude Pro plan. Run /logout and /login.',
    /plan does not include/,
    400,
  ],
  ['To use Codex with your ChatGPT plan, upgrade to Plus', /plan does not include/],
  ['You are not authorized to use this Copilot feature', /administrator/, 403],
  ['OAuth authentication is currently not allowed for this organization', /administrator/, 401],
  ['Personal Access Token does not have Copilot Requests permission', /fine-grained/, 401],
  ['OAuth token revoked.', /login/, 403],
  ["The 'm' model requires a newer version of Codex.", /newer version/, 400],
  ['This request has been flagged for possible cybersecurity risk.', /safety filter/],
  ["Codex ran out of room in the model's context window.", /does not fit/],
  ['Unable to connect to API: Self-signed certificate detected.', /NODE_EXTRA_CA_CERTS/],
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

test.each(['TypeError: undefined is not a function', ''])("is not the provider's: %s", (text) =>
  expect(faultOf(text)).toBeNull(),
);
