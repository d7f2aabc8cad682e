import './ui/theme.css';
import './ui/controls.css';
import './ui/layout.css';
import { createRoot } from 'react-dom/client';
import { loadAppState } from './app/app-store.ts';
import { handleEvent } from './shell/events.ts';
import { Shell } from './shell/shell.tsx';
import { ErrorBoundary } from './ui/error-boundary.tsx';

window.tacit.listen(handleEvent);
void loadAppState();

// Left to the browser, a dropped file would be opened in place of the page. The composer takes it, where there is one.
for (const type of ['dragenter', 'dragover', 'drop'] as const) {
  window.addEventListener(
    type,
    (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault(),
  );
}

const root = document.getElementById('root');
if (root) {
  createRoot(root).render(
    <ErrorBoundary what="The window">
      <Shell />
    </ErrorBoundary>,
  );
}
