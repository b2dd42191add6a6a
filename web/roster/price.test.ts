import { expect, test } from 'vitest';
import { describePrice } from './price.ts';

test.each([
  [{ input: 0, output: 0, call: 0 }, 'Free'],
  [{ input: 0, output: 0, call: 0.00002 }, '$0.00002 a call'],
  [{ input: 0.075, output: 15, call: 0 }, '$0.075 in and $15 out per million tokens'],
  [{ input: 3, output: 0, call: 0.01 }, '$3 in and $0 out per million tokens, plus $0.01 a call'],
])('%j reads "%s"', (price, text) => {
  expect(describePrice(price)).toBe(text);
});
