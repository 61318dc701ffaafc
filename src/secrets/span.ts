/** Where one secret stands in a text. */
export interface Span {
  kind: string;
  start: number;
  end: number;
  /** Sure enough to stop a prompt. The rest is only masked. */
  certain: boolean;
}
