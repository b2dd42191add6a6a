/** Small settings in `localStorage`. A browser that blocks storage throws on any use, and then nothing is saved. */

export function readPreference(key: string): string | null {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

export function savePreference(key: string, value: string): void {
  try {
    localStorage.setItem(key, value);
  } catch {}
}
