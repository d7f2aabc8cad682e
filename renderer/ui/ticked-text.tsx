import { createElement, Fragment, type ReactNode } from 'react';

/** Plain text in which `backticks` mark code, as rules and their evidence are written. */
export function TickedText({ text }: { text: string }): ReactNode {
  const parts = text.split(/`([^`\n]+)`/);
  return createElement(
    Fragment,
    null,
    ...parts.map((part, index) => (index % 2 === 1 ? createElement('code', null, part) : part)),
  );
}
