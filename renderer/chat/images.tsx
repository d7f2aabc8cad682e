import './images.css';
import { X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';

interface ThumbnailsProps {
  chatId: string;
  ids: string[] | undefined;
  onRemove?(id: string): void;
}

/** A row of a chat's images, each of which opens large. They come from the page's own origin. */
export function Thumbnails({ chatId, ids = [], onRemove }: ThumbnailsProps): ReactNode {
  const [opened, setOpened] = useState<number>();
  const close = (): void => setOpened(undefined);
  const image = (index: number): ReactNode => (
    <img src={`/images/${chatId}/${ids[index]}`} alt={`Attachment ${index + 1}`} draggable={false} />
  );
  if (ids.length === 0) return null;
  return (
    <div className="thumbnails">
      {ids.map((id, index) => (
        <span key={id} className="thumbnail">
          <button type="button" title="Enlarge" onClick={() => setOpened(index)}>
            {image(index)}
          </button>
          {onRemove && (
            <IconButton
              once
              look="plain"
              icon={X}
              label={`Remove image ${index + 1}`}
              onClick={() => onRemove(id)}
            />
          )}
        </span>
      ))}
      {opened !== undefined && (
        <Dialog wide title={`Image ${opened + 1} of ${ids.length}`} onClose={close}>
          {image(opened)}
          <div className="row end">
            <Button onClick={close}>Close</Button>
          </div>
        </Dialog>
      )}
    </div>
  );
}
