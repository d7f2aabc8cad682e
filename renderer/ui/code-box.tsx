import type { ComponentProps, ReactNode } from 'react';

export function CodeBox({ className = '', ...rest }: ComponentProps<'pre'>): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
  return <pre tabIndex={0} {...rest} className={`code-box ${className}`} />;
}
