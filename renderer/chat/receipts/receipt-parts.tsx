import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, createContext, type ReactNode, useContext } from 'react';
import type { Receipt, ReceiptAction } from '../../../shared/receipts.ts';
import { Button } from '../../ui/button.tsx';

export type ReceiptOf<Type extends Receipt['type']> = Extract<Receipt, { type: Type }>;

/** How the buttons of one receipt reach the main process. */
export const ReceiptContext = createContext<{ busy: boolean; act(action: ReceiptAction): void } | null>(null);

export function ReceiptButton({
  does,
  ...rest
}: ComponentProps<typeof Button> & { does: ReceiptAction }): ReactNode {
  const receipt = useContext(ReceiptContext);
  return <Button {...rest} once busy={receipt?.busy} onClick={() => receipt?.act(does)} />;
}

/** An answer from the app itself, framed so that nobody takes it for a model's. */
export function Answer(props: { icon: LucideIcon; title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="answer">
      <props.icon />
      <div className="stack">
        <strong>{props.title}</strong>
        {props.children}
      </div>
    </div>
  );
}
