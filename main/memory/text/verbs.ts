import { anyOf } from './patterns.ts';

/** What people tell a coding assistant to do. */
export const VERB = anyOf(
  'add|adjust|analy[sz]e|annotate|answer|append|apply|ask|begin|build|bump|call|carry on|change|check|clean',
  'commit|compare|confirm|continue|convert|copy|create|debug|declare|define|delete|deploy|describe|do|document',
  'draft|drop|edit|end|ensure|explain|extract|figure out|find|finish|fix|follow|format|generate|get|give|go',
  'handle|help|implement|import|improve|include|indent|insert|install|investigate|keep|leave|let|lint|list|log',
  'look|make|mention|merge|migrate|modify|move|name|open|optimi[sz]e|pin|prefix|prepend|print|proceed|pull|push',
  'put|read|rebase|redo|refactor|regenerate|remove|rename|replace|reply|rerun|respond|restart|retry|return',
  'revert|review|rewrite|run|search|send|set|show|sign|simplify|skip|sort|split|squash|start|stick|suffix',
  'suggest|summari[sz]e|switch|tag|take|tell|test|translate|treat|try|undo|update|upgrade|use|validate|verify',
  'wait|walk|wire|work|wrap|write',
);
