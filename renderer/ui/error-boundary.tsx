import { Component, type ReactNode } from 'react';
import { messageOf } from '../../shared/errors.ts';
import { Banner } from './banner.tsx';
import { Button } from './button.tsx';

interface Props {
  /** The subject of "… could not be shown". */
  what: string;
  children: ReactNode;
}

/** Keeps a fault in one part of the window from blanking the rest. */
export class ErrorBoundary extends Component<Props, { reason?: string }> {
  override state: { reason?: string } = {};

  static getDerivedStateFromError(error: unknown): { reason: string } {
    return { reason: messageOf(error) };
  }

  override render(): ReactNode {
    if (this.state.reason === undefined) return this.props.children;
    return (
      <div className="banners">
        <Banner tone="error" actions={<Button onClick={() => location.reload()}>Reload the window</Button>}>
          {this.props.what} could not be shown ({this.state.reason}). Your chats and memory are unharmed.
        </Banner>
      </div>
    );
  }
}
