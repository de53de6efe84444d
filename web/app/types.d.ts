// What the pages ask of their host, and what it answers. `src/api/` and `src/serve/calls.rs` are the other end.

type Color = import("../shared/board.js").Color;
type Mark = import("../shared/board.js").Mark;
type Scene = import("../shared/board.js").Scene;
type Stone = import("../shared/board.js").Stone;
type Words = import("../shared/text.js").Words;

/** A game or a position. A move of null is a pass. */
interface Sheet {
  rule: string;
  size: string;
  rows: "top" | "bottom";
  stones: [string[], string[]];
  first: Color;
  moves: (string | null)[];
  opening_rule: string | null;
  names: [string, string];
  result: { winner: Color | null; forfeit: string | null } | null;
  title: string;
  date: string;
}

interface Notes {
  comment: string;
  labels: Record<string, string>;
  is_marked?: boolean;
  is_start?: boolean;
}

/** A position of a tree: the moves that lead to it, the last of them, and its notes. Each comes before its children. */
type FlatNode = [number, string | null, Notes | null];

interface Value {
  percent: number;
  proven: "win" | "loss" | "draw" | null;
  moves: number | null;
}

interface Opening {
  name: string;
  code: string;
}

interface Facts {
  status: Words;
  /** Black's score in percent, once the game is over. */
  result: number | null;
  forbidden: string[];
  five: string[];
  opening: Opening | null;
}

interface Analysis {
  depth: number;
  nodes: number;
  seconds: number;
  is_draw: boolean;
  is_stopped?: boolean;
  lines: { value: Value; chances: [number, number, number]; moves: string[]; mirrors: string[] }[];
  lost: string[];
}

interface Candidate {
  moves: string[];
  value: Value;
  offers?: Words | null;
  opening?: Opening | null;
}

interface Advice {
  question: Words;
  turn: Words[];
  value: Value;
  candidates: Candidate[];
  fifths: Candidate[];
  playable_fifths: number;
}

interface BookMove {
  point: string | null;
  mirrors: string[];
  value: Value | null;
  depth: number | null;
  claim: Words | null;
  games: number;
  games_score: number | null;
}

interface Seat {
  name: Words;
  color: Color;
  score: number;
  presence: "here" | "away" | "left";
  to_move: boolean;
  is_you: boolean;
}

/** A table, as one page sees it. */
interface View {
  version: number;
  round: number;
  game: Sheet;
  forbidden: string[];
  five: string[];
  seats: Seat[];
  status: Words;
  remote: boolean;
  seated: boolean;
  thinking: boolean;
  can: Record<"move" | "help" | "undo" | "resign" | "next" | "join" | "seat_computer" | "free_seat", boolean>;
}

interface Wish {
  rule: string;
  size: string;
  opponent: string;
  names: string[];
}

type Empty = Record<string, never>;
type OfGame = { game: Sheet };

/** For each request: its fields, its answer, and any news until then. */
interface Requests {
  about: [Empty, { invitations?: { url: string; is_local: boolean }; book?: { may_write: boolean } | null }];
  open: [{ table: string; wish: Wish }, null];
  watch: [{ table: string }, null, View];
  act: [{ table: string; action: object }, null];
  leave: [{ table: string }, null];
  tables: [Empty, { table: string; view: View }[]];
  games: [{ skipped: number }, { games: { time: number; game: Sheet }[]; has_more: boolean }];
  book: [OfGame, { moves: BookMove[] } & Notes];
  note: [OfGame & Notes, null];
  position: [OfGame, Facts];
  puzzles: [{ date: string }, Sheet[]];
  try_puzzle: [{ date: string; puzzle: number; point: string }, { correct: boolean; text: Words; line: string[]; fives: string[] }];
  read: [{ number: number; is_pasted: boolean; rule: string; size: string }, { game: Sheet; nodes: FlatNode[]; games: number; warning: Words }];
  write: [{ format: string }, string];
  hint: [OfGame, { point: string; text: Words }];
  analyse: [OfGame & { lines: number; is_brief: boolean }, Analysis, Analysis];
  review: [OfGame & { is_brief: boolean }, import("../shared/review.js").Review, { done: number; moves: number }];
  advise: [OfGame & { opening_rule: string; declared: number | null }, Advice | null];
  prove: [OfGame, { winner: Color; moves: number }, { winner: Color | null; attack: string | null; beaten: string[]; defences: number; positions: number }];
  follow_proof: [OfGame, { point: string; moves: number }];
}

interface CallOptions<News = any> {
  /** Stops the call, whose promise then never settles. */
  signal?: AbortSignal;
  onNews?: (news: News) => void;
  file?: Blob;
}

/** A message about a call. */
interface Reply {
  id?: number;
  news?: unknown;
  answer?: unknown;
  refusal?: Words;
}

/** The server, or the static site's workers. */
interface Host {
  /** A refusal is thrown as an error, in the reader's language. */
  call(request: { type: string } & Record<string, any>, options: CallOptions): Promise<any>;
  /** Tells `listener` when the host can no longer be reached, and when it can again. */
  onLine(listener: (isUp: boolean) => void): void;
}
