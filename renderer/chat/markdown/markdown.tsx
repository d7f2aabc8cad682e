import './markdown.css';
import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import { createElement, Fragment, memo, type ReactNode, useMemo, useState } from 'react';
import { attempt } from '../../app/app-store.ts';
import { request } from '../../app/request.ts';
import { LongText } from '../../ui/long-content.tsx';
import { FileLink, withFileLinks } from '../files/file-link.tsx';
import { parseReference } from '../files/references.ts';
import { CodeBlock } from './code-block.tsx';
import { createSplitter, parseBlock, webAddress } from './parse.ts';

/** Past this, a reply goes on as plain text. */
const LONGEST_MARKDOWN = 100_000;

/** Nodes whose only identity is their place, which React needs no keys for when they are spread. */
function inOrder(nodes: ReactNode[]): ReactNode {
  return createElement(Fragment, null, ...nodes);
}

/** `inLink` is for a link's label, which must hold no second link. */
function renderAll(tokens: Token[] = [], inLink = false): ReactNode {
  return inOrder((tokens as MarkedToken[]).map((token) => render(token, inLink)));
}

function linkedToFile(target: string, label: ReactNode): ReactNode {
  const reference = parseReference(target);
  return reference ? <FileLink reference={reference}>{label}</FileLink> : label;
}

/** Images are links too: fetching one would tell its server whatever its address holds. */
function renderLink(token: Tokens.Link | Tokens.Image): ReactNode {
  const url = webAddress(token);
  let label: ReactNode = token.text;
  if (token.type === 'image') label = `Image: ${decodeHTMLStrict(token.text) || token.href}`;
  else if (token.raw.startsWith('[')) label = renderAll(token.tokens.map(withoutLink), true);
  if (!url) return linkedToFile(token.href.replaceAll('%20', ' '), label);
  return (
    <a
      href={url}
      title={url}
      onClick={(event) => {
        event.preventDefault();
        void attempt(request('app.openLink', { url }));
      }}
    >
      {label}
    </a>
  );
}

/** An image inside a link, such as a badge, would otherwise open two addresses with one click. */
function withoutLink(token: Token): Token {
  return token.type === 'image' ? { ...token, href: '' } : token;
}

function renderTable({ header, rows }: Tokens.Table): ReactNode {
  const row = (cells: Tokens.TableCell[]): ReactNode =>
    createElement(
      'tr',
      null,
      ...cells.map((cell) =>
        createElement(
          cell.header ? 'th' : 'td',
          { style: { textAlign: cell.align } },
          renderAll(cell.tokens),
        ),
      ),
    );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="table-box" tabIndex={0}>
      <table>
        <thead>{row(header)}</thead>
        <tbody>{inOrder(rows.map(row))}</tbody>
      </table>
    </div>
  );
}

function render(token: MarkedToken, inLink: boolean): ReactNode {
  switch (token.type) {
    case 'paragraph':
      return <p>{renderAll(token.tokens)}</p>;
    case 'heading':
      // The page's title is the only first-level heading.
      return createElement(`h${Math.min(token.depth + 1, 6)}`, null, renderAll(token.tokens));
    case 'blockquote':
    case 'strong':
    case 'em':
    case 'del':
      return createElement(token.type, null, renderAll(token.tokens, inLink));
    case 'list':
      return token.ordered ? (
        <ol start={Number(token.start)}>{renderAll(token.items)}</ol>
      ) : (
        <ul>{renderAll(token.items)}</ul>
      );
    case 'list_item':
      return <li className={token.task ? 'task' : undefined}>{renderAll(token.tokens)}</li>;
    case 'checkbox':
      return <input type="checkbox" checked={token.checked} disabled aria-label="Done" />;
    case 'table':
      return renderTable(token);
    case 'code':
      return <CodeBlock code={token.text} language={token.lang?.split(/\s/)[0] ?? ''} />;
    case 'codespan':
      return <code>{inLink ? token.text : linkedToFile(token.text, token.text)}</code>;
    case 'link':
    case 'image':
      return renderLink(token);
    case 'text':
      if (token.tokens) return renderAll(token.tokens, inLink);
      return inLink ? decodeHTMLStrict(token.raw) : withFileLinks(decodeHTMLStrict(token.raw));
    case 'html':
      return token.block ? <p className="prose">{token.text.trimEnd()}</p> : token.text;
    case 'escape':
      return token.text;
    case 'br':
      return <br />;
    case 'hr':
      return <hr />;
    case 'space':
    case 'def':
      return null;
  }
}

const Block = memo(function Block({ source }: { source: string }): ReactNode {
  return renderAll(parseBlock(source));
});

/** A model's text as React elements. No HTML is ever made from it: script here could approve a command. */
export function Markdown({ text }: { text: string }): ReactNode {
  const head = text.slice(0, LONGEST_MARKDOWN);
  const [split] = useState(createSplitter);
  const blocks = useMemo(() => split(head).map((source) => createElement(Block, { source })), [split, head]);
  return (
    <div className="markdown">
      {inOrder(blocks)}
      {text.length > head.length && (
        <p className="prose">
          <LongText text={text.slice(head.length)} />
        </p>
      )}
    </div>
  );
}
