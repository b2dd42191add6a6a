import { readPreference, savePreference } from '../ui/preferences.ts';

const STORAGE_KEY = 'agora-theme';
const { dataset } = document.documentElement;

export function restoreTheme(): void {
  dataset.theme = readPreference(STORAGE_KEY) ?? 'system';
}

/** Toggles the theme. If the new theme is the system's, the page follows the system's setting again. */
export function switchTheme(): void {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  const theme = dataset.theme === opposite ? 'system' : opposite;
  dataset.theme = theme;
  savePreference(STORAGE_KEY, theme);
}
