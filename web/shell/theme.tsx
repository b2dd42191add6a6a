import type { ReactNode } from 'react';
import { IconButton } from '../ui/icon.tsx';

const STORAGE_KEY = 'agora-theme';
const { dataset } = document.documentElement;

/** A browser that blocks storage throws on any use of it; the choice then lasts as long as the page. */
function withStorage(use: (storage: Storage) => void): void {
  try {
    use(localStorage);
  } catch {}
}

export function restoreTheme(): void {
  withStorage((storage) => {
    dataset.theme = storage.getItem(STORAGE_KEY) ?? 'system';
  });
}

/** Switching back to what the system prefers follows the system again. */
function switchTheme(): void {
  const opposite = matchMedia('(prefers-color-scheme: dark)').matches ? 'light' : 'dark';
  const theme = dataset.theme === opposite ? 'system' : opposite;
  dataset.theme = theme;
  withStorage((storage) => storage.setItem(STORAGE_KEY, theme));
}

export function ThemeSwitch(): ReactNode {
  return <IconButton icon="contrast" label="Switch between light and dark" onClick={switchTheme} />;
}
