import { QueryClientProvider } from '@tanstack/react-query';
import { type AnyRouter, RouterProvider } from '@tanstack/react-router';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { queryClient } from '../client/query-client.ts';
import { restoreTheme } from './theme.ts';

export function renderApp(router: AnyRouter): void {
  const root = document.getElementById('root');
  if (!root) throw new Error('The page has no #root');
  restoreTheme();
  createRoot(root).render(
    <StrictMode>
      <QueryClientProvider client={queryClient}>
        <RouterProvider router={router} />
      </QueryClientProvider>
    </StrictMode>,
  );
}
