import { Brain, Pause, Power } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { attempt } from '../app/app-store.ts';
import { AUTO_WARNING, MODE_LABELS } from '../app/labels.ts';
import { request } from '../app/request.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { formatNumber } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';

const MEMORY_STATES = {
  on: { icon: Brain, label: 'Memory on', hint: 'Pause memory in this chat' },
  paused: { icon: Pause, label: 'Memory paused', hint: 'Resume memory in this chat' },
  off: { icon: Power, label: 'Memory off', hint: 'Turn memory on, for this chat and new ones' },
};

export function MemoryControl({ chat }: { chat: ChatInfo }): ReactNode {
  const { icon, label, hint } = MEMORY_STATES[chat.memory];
  return (
    <Button
      look="quiet"
      className={`memory-control ${chat.memory}`}
      icon={icon}
      title={hint}
      onClick={() => attempt(request('chat.setMemory', { chatId: chat.id, on: chat.memory !== 'on' }))}
    >
      {label}
    </Button>
  );
}

export function ContextMeter({ used, window }: { used: number; window: number }): ReactNode {
  const amount = `${formatNumber(used)} of ${formatNumber(window)} tokens`;
  return (
    <span
      className="context-meter"
      title={`Context: ${amount}. A full chat is summarised; /compact does it now.`}
    >
      <meter
        aria-label="Context"
        aria-valuetext={amount}
        value={used}
        max={window}
        high={window * 0.8}
        optimum={0}
      />
      {Math.min(100, Math.ceil((used / window) * 100))}%
    </span>
  );
}

export function AutoWarning({ chat }: { chat: ChatInfo }): ReactNode {
  const [dismissed, setDismissed] = useState(false);
  if (chat.mode !== 'auto') {
    // It is shown again each time that Auto is chosen.
    if (dismissed) setDismissed(false);
    return null;
  }
  return (
    !dismissed && (
      <Banner tone="warning" onDismiss={() => setDismissed(true)}>
        {AUTO_WARNING}
      </Banner>
    )
  );
}

export function ModePicker({ chat }: { chat: ChatInfo }): ReactNode {
  return (
    <Select
      aria-label="Approval mode"
      title={chat.mode === 'auto' ? AUTO_WARNING : 'What the agent may do without asking'}
      value={chat.mode}
      options={MODE_LABELS}
      onChange={(mode) => attempt(request('chat.setMode', { chatId: chat.id, mode }))}
    />
  );
}
