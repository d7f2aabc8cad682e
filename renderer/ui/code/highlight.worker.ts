// Grammars are large, slow to compile and slow on some input, so they stay off the window's thread.
import { common, createLowlight } from 'lowlight';

export interface HighlightJob {
  code: string;
  language: string;
}

/** Runs of text that add up to the code, each with its classes. */
export type Spans = { text: string; className?: string }[];

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function flatten(nodes: Node[], className?: string): Spans {
  return nodes.flatMap((node) => {
    if (node.type === 'text') return [{ text: node.value, className }];
    if (node.type !== 'element') return [];
    return flatten(node.children, [node.properties.className].flat().join(' '));
  });
}

self.onmessage = ({ data: { code, language }, ports: [answer] }: MessageEvent<HighlightJob>) => {
  answer?.postMessage(
    lowlight.registered(language) ? flatten(lowlight.highlight(language, code).children) : [],
  );
};
