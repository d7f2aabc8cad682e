import './files.css';
import { type ReactNode, useContext } from 'react';
import { create } from 'zustand';
import { useQuery } from '../../app/request.ts';
import { ChatContext } from '../chat-context.ts';
import { type FileReference, splitAtReferences } from './references.ts';

/** Kept outside the link, whose row may scroll out of the virtual list while the file is open. */
export const useOpenFile = create<{ reference?: FileReference }>(() => ({}));

/** What opens the file, once the main process has found it in the project. */
export function useFileOpener(reference: FileReference | undefined): (() => void) | undefined {
  const projectId = useContext(ChatContext)?.projectId;
  const asked = projectId && reference ? { projectId, path: reference.path } : null;
  const { data, answers } = useQuery('project.findFile', asked);
  if (!data || answers?.path !== reference?.path) return undefined;
  return () => useOpenFile.setState({ reference: { ...reference, path: data } });
}

/** Its children as they are, unless the reference leads to a file. */
export function FileLink(props: { reference: FileReference; children: ReactNode }): ReactNode {
  const { reference, children } = props;
  const open = useFileOpener(reference);
  if (!open) return children;
  return (
    <a
      href={`#${reference.path}`}
      className="file-link"
      title={`Open ${reference.path}`}
      draggable={false}
      onClick={(event) => {
        event.preventDefault();
        open();
      }}
    >
      {children}
    </a>
  );
}

export function withFileLinks(text: string): ReactNode {
  const pieces = splitAtReferences(text);
  if (pieces.length === 1) return text;
  return pieces.map(({ text, reference }, index) =>
    reference ? (
      <FileLink key={index} reference={reference}>
        {text}
      </FileLink>
    ) : (
      text
    ),
  );
}
