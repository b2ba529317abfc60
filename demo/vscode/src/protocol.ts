/** The answer to `predictor/key`. Lengths count code points. docs/editors.md describes it. */
export interface Update {
  handled: boolean;
  erase: number;
  commit: string;
  preedit: string;
  preeditCursor: number;
  marks: { start: number; end: number; kind: "doubtful" | "focus" }[];
  candidates: string[];
  labels: string[];
  highlight: number;
  ghost: string;
  mode: Mode;
  notice: string;
}

export type Mode = "auto" | "chinese" | "english";
