import type { Price } from '#contracts';

const dollars = (usd: number): string => `$${usd.toLocaleString('en', { maximumSignificantDigits: 6 })}`;

export function describePrice({ input, output, call }: Price): string {
  const parts = [
    input + output > 0 && `${dollars(input)} in and ${dollars(output)} out per million tokens`,
    call > 0 && `${dollars(call)} a call`,
  ];
  return parts.filter(Boolean).join(', plus ') || 'Free';
}
