import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from 'react';

const AT_END_PX = 8;

interface Following {
  following: boolean;
  /** Goes to the end and stays there, or with `false` leaves the view where it is. */
  follow(on: boolean): void;
}

/** Keeps the end of a scroller in view as its content grows or it shrinks, until the user scrolls up. */
export function useFollowing(scroller: RefObject<HTMLElement | null>): Following {
  const [following, setFollowing] = useState(true);
  // Events read this between renders.
  const now = useRef({ following: true, top: 0 });

  const follow = useCallback(
    (on: boolean) => {
      const element = scroller.current;
      if (on && element) element.scrollTop = element.scrollHeight;
      now.current = { following: on, top: element?.scrollTop ?? 0 };
      setFollowing(on);
    },
    [scroller],
  );

  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element?.firstElementChild) return;
    const atEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < AT_END_PX;

    // Distance alone cannot tell: content that has just grown also leaves the view short of the end.
    const onScroll = (): void => {
      const wentUp = element.scrollTop < now.current.top;
      const on = wentUp ? now.current.following && atEnd() : now.current.following || atEnd();
      now.current = { following: on, top: element.scrollTop };
      setFollowing(on);
    };
    const observer = new ResizeObserver(() => {
      if (now.current.following || atEnd()) follow(true);
    });
    observer.observe(element);
    observer.observe(element.firstElementChild);
    element.addEventListener('scroll', onScroll);
    return () => {
      observer.disconnect();
      element.removeEventListener('scroll', onScroll);
    };
  }, [scroller, follow]);

  return { following, follow };
}
